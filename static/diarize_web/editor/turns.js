// Edits of a list of turns. A turn is {start, end, speaker, confidence} in seconds and is never changed:
// an edit returns a new list that shares the untouched turns, which makes undo cheap and lets a selection hold turns.

export const SHORTEST = 0.02;
export const CHECKED = 1; // the confidence of a turn that a person has made, changed or confirmed

/** Times are stored to the millisecond. Every new one is rounded so, and turns that touch then have equal times. */
export const rounded = (time) => Math.round(time * 1000) / 1000;
export const overlaps = (a, b) => a.start < b.end && b.start < a.end;
export const contains = (turn, time) => turn.start <= time && time < turn.end;
export const lengthOf = (span) => rounded(span.end - span.start);
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const checked = (turn, changes) => ({ ...turn, ...changes, confidence: CHECKED });
export const speakersOf = (turns) => [...new Set(turns.map((turn) => turn.speaker))];

export const common = (a, b) => ({ start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) });
const inTimeOrder = (turns) => turns.toSorted((a, b) => a.start - b.start || a.end - b.end);

export function extent(spans) {
  return spans.reduce((all, span) => ({ start: Math.min(all.start, span.start), end: Math.max(all.end, span.end) }));
}

/** In time order, with each speaker's overlapping turns made one. Turns that only touch stay apart: that is a split. */
export function tidy(turns) {
  const tidied = [];
  const latest = new Map();
  for (const turn of inTimeOrder(turns)) {
    if (turn.end <= turn.start) continue;
    const before = tidied[latest.get(turn.speaker)];
    if (before && turn.start < before.end) {
      tidied[latest.get(turn.speaker)] = { ...before, end: Math.max(before.end, turn.end) };
    } else {
      latest.set(turn.speaker, tidied.push(turn) - 1);
    }
  }
  return tidied;
}

/**
 * A change is {removed, added}: the turns that go and those that come. One that comes stays apart from its speaker's
 * others until an edit passes it by, so that what a wrong key did to it can be done again by the right one.
 */
export function applied(turns, { removed = [], added = [] }) {
  const gone = new Set(removed);
  return inTimeOrder([...tidy(turns.filter((turn) => !gone.has(turn))), ...added.filter((turn) => lengthOf(turn) > 0)]);
}

export function given(turns, speaker) {
  return { removed: turns, added: turns.map((turn) => checked(turn, { speaker })) };
}

export function split(turn, time) {
  return {
    removed: [turn],
    added: [
      { ...turn, end: time },
      { ...turn, start: time },
    ],
  };
}

/** One turn from the first one's start to the last one's end, for the first one's speaker. */
export function joined(turns) {
  return { removed: turns, added: [checked(turns[0], extent(turns))] };
}

/** Silence a span: turns that reach into it are cut at its edges. */
export function erased(turns, span) {
  const removed = turns.filter((turn) => overlaps(turn, span));
  const ends = removed.flatMap((turn) => [
    { ...turn, end: span.start },
    { ...turn, start: span.end },
  ]);
  return { removed, added: ends.filter((turn) => turn.end > turn.start) };
}

/** Give what one speaker says in a span to another, with the silence there. What others say alone stays theirs. */
export function partGiven(turns, span, from, speaker) {
  const own = turns.filter((turn) => turn.speaker === from);
  const { removed, added } = erased(own, span);
  let silences = [{ start: span.start, end: span.end }];
  for (const turn of turns.filter((other) => other.speaker !== from && overlaps(other, span))) {
    silences = applied(silences, erased(silences, turn));
  }
  const parts = [];
  for (const { start, end } of inTimeOrder([...silences, ...removed.map((turn) => common(turn, span))])) {
    if (parts.at(-1)?.end >= start) parts.at(-1).end = Math.max(parts.at(-1).end, end);
    else parts.push(checked({ start, end, speaker }));
  }
  return { removed, added: [...added, ...parts], chosen: parts };
}

/** Put `others`, as far as they lie in a span, in place of what is there. A turn that goes on across an edge stays one. */
export function spliced(turns, span, others) {
  const { removed, added } = erased(turns, span);
  const untouched = turns.filter((turn) => turn.end === span.start || turn.start === span.end);
  const inside = others.map((other) => {
    const [start, end] = [Math.max(other.start, span.start), Math.min(other.end, span.end)];
    const own = [...added, ...untouched].filter(({ speaker }) => speaker === other.speaker);
    return { ...other, ...extent([{ start, end }, ...own.filter((turn) => turn.end === start || turn.start === end)]) };
  });
  return { removed, added: [...added, ...inside] };
}

/**
 * Move a turn's "start" or "end" as near to `time` as the recording allows. With `together`, those of `turns` that touch
 * it go along. The other half of a split is always pushed, or the two would become one again.
 */
export function boundaryMoved(turn, edge, time, duration, turns, together) {
  const opposite = edge === "start" ? "end" : "start";
  const growing = edge === "start" ? time < turn.start : time > turn.end;
  const touching = turns.filter(
    (other) => other[opposite] === turn[edge] && (together || (growing && other.speaker === turn.speaker)),
  );
  const [ending, starting] = edge === "end" ? [[turn], touching] : [touching, [turn]];
  const earliest = Math.max(0, ...ending.map((other) => other.start + SHORTEST));
  const latest = Math.min(duration, ...starting.map((other) => other.end - SHORTEST));
  const at = earliest > latest ? turn[edge] : rounded(clamp(time, earliest, latest));
  return {
    removed: [turn, ...touching],
    added: [checked(turn, { [edge]: at }), ...touching.map((other) => ({ ...other, [opposite]: at }))],
  };
}

export function renamed(turns, names) {
  return tidy(turns.map((turn) => (names.has(turn.speaker) ? { ...turn, speaker: names.get(turn.speaker) } : turn)));
}

export function unusedName(speakers) {
  let number = speakers.length + 1;
  while (speakers.includes(`S${number}`)) number += 1;
  return `S${number}`;
}
