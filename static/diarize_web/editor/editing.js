// What each editing command does to the selection, the marked span or the moment at the playhead.

import {
  SHORTEST,
  boundaryMoved,
  checked,
  common,
  contains,
  erased,
  given,
  joined,
  lengthOf,
  overlaps,
  partGiven,
  rounded,
  split,
  unusedName,
} from "./turns.js";

const NEW_TURN = 0.5;

/** A command that does not apply just now. The message says what would make it apply. */
export class NotNow extends Error {}

export function needs(value, hint) {
  if (!value) throw new NotNow(hint);
  return value;
}

export class Editing {
  mending = null; // what does the same for words, where there are any

  constructor(work, listening) {
    this.work = work;
    this.listening = listening;
  }

  get turn() {
    return needs(this.work.turn, "Select a turn first: press ↓ or click one.");
  }

  /** Whose the selected turn or words are. */
  get speaker() {
    const { words, script } = this.work;
    return (words.length && script.locate(words[0]).paragraph.speaker) || this.turn.speaker;
  }

  /** The speaker on row `index`. The row after the last is a new speaker's. */
  speakerAt(index) {
    const { speakers } = this.work;
    needs(index <= speakers.length, `There is no speaker ${index + 1}. Press 0 for a new speaker.`);
    return speakers[index] ?? unusedName(speakers);
  }

  /** Give the selected turns or words to a speaker; or one speaker's part of the marked span. */
  give(speaker) {
    const { work } = this;
    if (work.words.length) return this.mending.give(speaker);
    if (!work.span) return work.edit(`Gave ${this.#selected} to ${speaker}`, given(work.selection, speaker));
    const from = this.#owner;
    const title = `Gave ${from ? `${from}'s part of ` : ""}the span to ${speaker}`;
    return work.edit(title, partGiven(work.turns, this.#span, from, speaker));
  }

  /** Add a turn on top of whatever is there. */
  add(speaker, span = this.work.span ? this.#span : this.#fromPlayhead) {
    this.work.edit(`Added a turn for ${speaker}`, { added: [checked(span, { speaker })] });
  }

  split() {
    const { work } = this;
    const { now } = this.listening;
    const inside = (turn) => contains({ start: turn.start + SHORTEST, end: turn.end - SHORTEST }, now);
    const turn = needs(
      work.selection.find(inside) ?? work.turns.findLast(inside),
      "Put the playhead inside a turn to split it.",
    );
    const change = split(turn, now);
    work.edit("Split the turn", change, change.added.slice(1));
  }

  sameSpeakersTurn(direction) {
    const { speaker } = this.turn;
    const own = this.work.turns.filter((turn) => turn.speaker === speaker);
    const side = direction > 0 ? "after" : "before";
    return needs(this.listening.neighbour(direction, own), `${speaker} has no turn ${side} this one.`);
  }

  join(direction) {
    const { work, turn } = this;
    const turns = work.selection.length > 1 ? work.selection : [turn, this.sameSpeakersTurn(direction)];
    work.edit(`Joined ${turns.length} turns`, joined(turns));
  }

  delete() {
    const { work } = this;
    if (work.span) {
      const { speaker } = this.#span;
      const change = erased(
        work.turns.filter((turn) => !speaker || turn.speaker === speaker),
        work.span,
      );
      needs(change.removed.length, "There is no turn in the marked span.");
      work.edit("Cleared the span", change, []);
    } else {
      const { start } = this.turn;
      work.edit(`Deleted ${this.#selected}`, { removed: work.selection });
      this.listening.leaveAt(start);
    }
  }

  confirm() {
    const { work } = this;
    work.edit(`Confirmed ${this.#selected}`, {
      removed: work.selection,
      added: work.selection.map((turn) => checked(turn)),
    });
  }

  /** With `together`, the turns that touch this boundary keep touching it. */
  moveBoundary(edge, time, together, turn = this.turn) {
    const { work } = this;
    const change = boundaryMoved(turn, edge, time, work.duration, work.turns, together);
    work.edit(`Moved the turn's ${edge}`, change, change.added.slice(0, 1));
  }

  nudge(edge, seconds, together) {
    this.moveBoundary(edge, this.turn[edge] + seconds, together);
    this.listening.hearBoundary(this.turn, edge);
  }

  boundaryToPlayhead(edge, together) {
    const { now } = this.listening;
    const possible = edge === "start" ? now < this.turn.end : now > this.turn.start;
    needs(possible, `A turn can't ${edge} ${edge === "start" ? "after it ends" : "before it starts"}.`);
    this.moveBoundary(edge, now, together);
  }

  get #selected() {
    return this.turn && this.work.selection.length > 1 ? `${this.work.selection.length} turns` : "the turn";
  }

  /** Whose speech is marked: the row that it was marked on, else the selected turn's, else whoever says most there. */
  get #owner() {
    const { turns, turn, span } = this.work;
    const talk = (own) => own.reduce((sum, each) => sum + lengthOf(common(each, span)), 0);
    if (span.speaker) return span.speaker;
    if (turn && talk([turn]) >= lengthOf(span) / 2) return turn.speaker;
    const bySpeaker = Map.groupBy(
      turns.filter((each) => overlaps(each, span)),
      (each) => each.speaker,
    );
    return [...bySpeaker].sort((a, b) => talk(b[1]) - talk(a[1]))[0]?.[0];
  }

  get #span() {
    needs(lengthOf(this.work.span) >= SHORTEST, "The marked span is empty: play on, or move the playhead.");
    return this.work.span;
  }

  get #fromPlayhead() {
    const end = rounded(Math.min(this.listening.now + NEW_TURN, this.work.duration));
    return { start: rounded(Math.max(0, end - NEW_TURN)), end };
  }
}
