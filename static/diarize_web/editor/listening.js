// Moving about the recording: the playhead, the selection that follows it, and the view that keeps both in sight.

import { player, timeline } from "../stage.js";
import { clamp, contains, lengthOf, rounded } from "./turns.js";

const REACTION = 0.4; // a key pressed this soon after a turn ends is still meant for it
const REACH = 2; // the playhead can step this far out of the selected turn, to set a boundary there
const BOUNDARY = 0.7;
const SHORTEST_HEARD = 0.4;
const SAMPLE = 6;

export class Listening {
  held = false; // while text is being typed, the selection does not follow
  #markedFrom = null; // where an open mark began; its other end is the playhead
  #following = true;
  #leftAt = null; // where the selection was when it was deleted
  #samplesHeard = new Map();
  #detour = null; // the sample that is playing, and where the playhead goes back to after it

  constructor(work) {
    this.work = work;
    player.addEventListener("time", () => this.#onTime());
    player.addEventListener("state", () => player.playing || this.#onPause());
    work.addEventListener("select", () => {
      if (!work.span) this.#markedFrom = null;
      this.#leftAt = null;
    });
  }

  get now() {
    return rounded(player.time);
  }

  get marking() {
    return this.#markedFrom !== null;
  }

  /** Play on from the playhead, with the selection following. */
  resume() {
    this.#following = true;
    player.play();
  }

  toggle() {
    if (player.playing) player.pause();
    else this.resume();
  }

  /** Placing the playhead ends a replay, but not playback that was left to run. */
  seek(time) {
    if (!this.#following) player.pause();
    this.#detour = null;
    player.seek(clamp(time, 0, this.work.duration));
    this.reveal({ start: this.now, end: this.now });
  }

  step(seconds) {
    this.seek(this.now + seconds);
    if (!this.marking) this.#follow(REACH);
  }

  /** Play a span and stop, leaving the selection as it is. The playhead then goes `back`, if that is given. */
  play(span, back) {
    this.#following = false;
    this.#markedFrom = this.#detour = null;
    player.playSpan(Math.max(0, span.start), span.end);
    if (back !== undefined) this.#detour = { start: span.start, end: span.end + REACTION, from: back };
  }

  /** Play a span, with enough around a very short one to tell whose voice it is. */
  hear(span) {
    const margin = Math.max(0, SHORTEST_HEARD - lengthOf(span)) / 2;
    this.play({ start: span.start - margin, end: span.end + margin });
  }

  reveal(span) {
    timeline.reveal(span.start, span.end);
  }

  /** Select a turn, bring it into view and play it, or the part of it that matters. */
  visit(turn, part = turn) {
    this.work.select([turn]);
    this.reveal(part);
    this.hear(part);
  }

  leaveAt(time) {
    this.#leftAt = time;
  }

  /** The first of `candidates` after (1) or before (-1) the selection, or the playhead when nothing is selected. */
  neighbour(direction, candidates = this.work.turns) {
    const { turns, selection } = this.work;
    const wanted = new Set(candidates);
    const from = turns.indexOf(direction > 0 ? selection.at(-1) : selection[0]);
    const time = this.#leftAt ?? this.now;
    return direction > 0
      ? turns.find((turn, index) => wanted.has(turn) && (from < 0 ? turn.start >= time : index > from))
      : turns.findLast((turn, index) => wanted.has(turn) && (from < 0 ? turn.start < time : index < from));
  }

  /** The first press opens a mark, which grows with the playhead; the second closes it. */
  mark() {
    const closing = this.marking;
    this.#markedFrom ??= this.now;
    this.#stretchMark();
    if (closing) this.#markedFrom = null;
  }

  /** Play the turn's side of a boundary, so that a clipped or a stray syllable is heard. */
  hearBoundary(turn, edge) {
    if (player.playing && this.#following) return;
    const length = Math.min(BOUNDARY, lengthOf(turn));
    const start = edge === "start" ? turn.start : turn.end - length;
    this.reveal({ start: turn[edge], end: turn[edge] });
    this.play({ start, end: start + length });
  }

  /** Play one of a speaker's longest stretches alone, another each time. False if they have none. */
  hearSample(speaker) {
    const samples = stretchesAlone(this.work.turns, speaker)
      .sort((a, b) => lengthOf(b) - lengthOf(a))
      .slice(0, 5);
    if (!samples.length) return false;
    const heard = this.#samplesHeard.get(speaker) ?? 0;
    this.#samplesHeard.set(speaker, heard + 1);
    const { start, end } = samples[heard % samples.length];
    const from = this.#detour?.from ?? this.now;
    player.pause(); // or the view would follow the playhead there
    this.play({ start, end: Math.min(end, start + SAMPLE) }, from);
    return true;
  }

  #onTime() {
    if (this.marking) this.#stretchMark();
    else if (player.playing && this.#following) this.#follow(REACTION);
  }

  #onPause() {
    if (this.#detour && contains(this.#detour, this.now)) player.seek(this.#detour.from);
    this.#detour = null;
    this.#following = true;
  }

  #stretchMark() {
    const ends = [this.#markedFrom, this.now];
    this.work.select(this.work.selection, { start: Math.min(...ends), end: Math.max(...ends) });
  }

  #follow(slack) {
    const { turn, selection, span, words, script } = this.work;
    if (this.held || span || selection.length > 1 || words.length > 1) return;
    if (words.length) {
      const word = contains(words[0], this.now) ? words[0] : script.wordAt(this.now);
      if (word !== words[0] && word.start <= this.now) this.work.selectWords([word]);
      return;
    }
    if (turn && contains({ start: turn.start - slack, end: turn.end + slack }, this.now)) return;
    const heard = this.work.turnAt(this.now);
    if (heard) this.work.select([heard]);
  }
}

/** The longest part of each of a speaker's turns in which nobody else talks, or their turns if there is none. */
function stretchesAlone(turns, speaker) {
  const stretches = [];
  let othersUntil = 0;
  turns.forEach((turn, index) => {
    if (turn.speaker !== speaker) {
      othersUntil = Math.max(othersUntil, turn.end);
      return;
    }
    stretches.push({
      start: Math.max(turn.start, othersUntil),
      end: Math.min(turn.end, turns[index + 1]?.start ?? turn.end),
    });
  });
  const alone = stretches.filter((span) => lengthOf(span) > 0);
  return alone.length ? alone : turns.filter((turn) => turn.speaker === speaker);
}
