// Compare two lists of turns whose speakers have different names.

import { bestMatching } from "./matching.js";
import { lengthOf, speakersOf } from "./turns.js";

const LONG_DISPUTE = 2; // a shorter one counts only where it is most of its turn
const SLIGHT = 0.25; // differences shorter than this are where two people put the same boundary

/** Our name for each of their speakers, one to one. A speaker of theirs whom we lack is left out. */
export function matchSpeakers(ours, theirs) {
  return bestMatching(pairsBySharedTime(ours, theirs));
}

/** The spans in which two lists that use the same names have different people talking. */
export function differences(ours, theirs) {
  const spans = [];
  for (const { start, end, our, their } of pieces(ours, theirs)) {
    const everyone = speakersOf([...our, ...their]).length;
    if (speakersOf(our).length === everyone && speakersOf(their).length === everyone) continue;
    if (spans.at(-1)?.end === start) spans.at(-1).end = end;
    else spans.push({ start, end });
  }
  return spans.filter((span) => lengthOf(span) >= SLIGHT);
}

/** Our turns that `theirs` gives to someone else, each with the longest such span. */
export function disputes(ours, theirs) {
  // Each speaker's usual partner on either side agrees with them. So a method that finds too many or too few
  // speakers does not dispute all of someone's turns.
  const pairs = pairsBySharedTime(ours, theirs);
  const usual = pairs.filter((pair) =>
    ["our", "their"].some((side) => pairs.find((other) => other[side] === pair[side]) === pair),
  );
  const agree = (a, b) => usual.some(({ our, their }) => our === a.speaker && their === b.speaker);
  const found = new Map();
  for (const piece of pieces(ours, theirs)) {
    if (!piece.their.length || piece.our.some((our) => piece.their.some((their) => agree(our, their)))) continue;
    for (const turn of piece.our) {
      const toBeat = found.has(turn) ? lengthOf(found.get(turn)) : Math.min(LONG_DISPUTE, lengthOf(turn) / 2);
      if (lengthOf(piece) > toBeat) found.set(turn, { start: piece.start, end: piece.end });
    }
  }
  return found;
}

function pairsBySharedTime(ours, theirs) {
  const pairs = new Map();
  for (const piece of pieces(ours, theirs)) {
    for (const { speaker: our } of piece.our) {
      for (const { speaker: their } of piece.their) {
        const key = `${our}\n${their}`;
        if (!pairs.has(key)) pairs.set(key, { our, their, shared: 0 });
        pairs.get(key).shared += lengthOf(piece);
      }
    }
  }
  return [...pairs.values()].sort((a, b) => b.shared - a.shared);
}

/** Cut time at every boundary of two sorted lists, and yield each piece with the turns of each that cover it. */
function* pieces(ours, theirs) {
  const times = Float64Array.from([...ours, ...theirs].flatMap((turn) => [turn.start, turn.end])).sort();
  const [ourTurnsAt, theirTurnsAt] = [sweep(ours), sweep(theirs)];
  for (let index = 1; index < times.length; index++) {
    const [start, end] = [times[index - 1], times[index]];
    if (start < end) yield { start, end, our: ourTurnsAt(start), their: theirTurnsAt(start) };
  }
}

/** A function that gives the turns under way at a time, for times that only rise. */
function sweep(turns) {
  let open = [];
  let next = 0;
  return (time) => {
    open = open.filter((turn) => turn.end > time);
    while (turns[next]?.start <= time) open.push(turns[next++]);
    return open;
  };
}
