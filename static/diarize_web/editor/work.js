// The labels being corrected, what is selected in them, and undo and redo.

import { matchSpeakers } from "./compare.js";
import { applied, contains, extent, overlaps, renamed, speakersOf, unusedName } from "./turns.js";

const UNDO_STEPS = 1000;

/** Sends "speakers" when their list changes, "edit" when the labels do, and "select" for the selection or the span. */
export class Work extends EventTarget {
  selection = []; // turns, in time order
  span = null; // a marked stretch of time, which edits act on in place of the selection; of one `speaker` if it has one
  #undone = [];
  #done = [];
  #slots;

  constructor(turns, duration, { order = [], silent = [], slots = [] } = {}) {
    super();
    this.duration = duration;
    this.turns = turns;
    const place = (name) => (order.includes(name) ? order.indexOf(name) : order.length);
    // In row order. A speaker whose last turn goes keeps their row and their key.
    this.speakers = [...new Set([...speakersOf(turns), ...silent])].sort(
      (a, b) => place(a) - place(b) || a.localeCompare(b, "en", { numeric: true }),
    );
    if (!this.speakers.length) this.speakers = [unusedName([])];
    this.#slots = new Map(slots);
  }

  /** The number of a speaker's colour, which stays theirs through renaming and merging. */
  slotOf(speaker) {
    if (!this.#slots.has(speaker)) {
      const taken = new Set(this.#slots.values());
      let slot = 0;
      while (taken.has(slot)) slot += 1;
      this.#slots.set(speaker, slot);
    }
    return this.#slots.get(speaker);
  }

  /** The speakers who have no turn. */
  get silent() {
    const speaking = new Set(speakersOf(this.turns));
    return this.speakers.filter((name) => !speaking.has(name));
  }

  get turn() {
    return this.selection[0];
  }

  /** The stretch of time that the next edit would act on. */
  get focus() {
    return this.span ?? (this.turn && extent(this.selection));
  }

  /** Of the turns under way at `time`, the one that began last. */
  turnAt(time, speaker) {
    return this.turns.findLast((turn) => contains(turn, time) && (speaker === undefined || turn.speaker === speaker));
  }

  select(turns, span = null) {
    const chosen = new Set(turns);
    this.selection = this.turns.filter((turn) => chosen.has(turn));
    this.span = span;
    this.dispatchEvent(new Event("select"));
  }

  /** Apply a change from turns.js, and select what became of `chosen`. */
  edit(title, change, chosen = change.chosen ?? change.added ?? []) {
    this.#replace(title, applied(this.turns, change), this.speakers, chosen);
  }

  /** Giving a speaker another's name merges the two. */
  rename(speaker, name) {
    const names = new Map([[speaker, name]]);
    const merging = this.speakers.includes(name);
    const speakers = merging
      ? this.speakers.filter((other) => other !== speaker)
      : this.speakers.map((other) => names.get(other) ?? other);
    if (!merging) this.#slots.set(name, this.slotOf(speaker));
    const title = merging ? `Merged ${speaker} into ${name}` : `Renamed ${speaker} to ${name}`;
    const turns = this.silent.includes(speaker) ? this.turns : renamed(this.turns, names);
    this.#replace(title, turns, speakers, renamed(this.selection, names));
  }

  /** Put other labels in place of these. A speaker who has a new name there keeps their row, key and colour. */
  replaceAll(title, turns) {
    const present = speakersOf(turns);
    const names = matchSpeakers(
      turns.filter((turn) => !this.speakers.includes(turn.speaker)),
      this.turns.filter((turn) => !present.includes(turn.speaker)),
    );
    for (const [speaker, name] of names) this.#slots.set(name, this.slotOf(speaker));
    const speakers = this.speakers.map((name) => names.get(name) ?? name);
    const staying = [...present, ...this.silent];
    this.#replace(title, turns, present.length ? speakers.filter((name) => staying.includes(name)) : speakers);
  }

  /** Once the labels hold a colleague's work, going back to earlier ones would take it away. */
  forgetSteps() {
    this.#done = [];
    this.#undone = [];
  }

  addSpeaker(name) {
    this.#replace(`Added ${name}`, this.turns, [...this.speakers, name], this.selection);
  }

  #replace(title, turns, speakers, chosen = []) {
    this.#done.push(this.#snapshot(title));
    if (this.#done.length > UNDO_STEPS) this.#done.shift();
    this.#undone = [];
    this.#show(title, {
      turns,
      speakers: [...new Set([...speakers, ...speakersOf(turns)])],
      selection: successors(chosen, turns),
      span: null,
    });
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  undo() {
    this.#travel("Undid", this.#done, this.#undone);
  }

  redo() {
    this.#travel("Redid", this.#undone, this.#done);
  }

  #travel(verb, from, to) {
    const { title, state } = from.pop();
    to.push(this.#snapshot(title));
    this.#show(`${verb}: ${title}`, state);
  }

  #snapshot(title) {
    const { turns, speakers, selection, span } = this;
    return { title, state: { turns, speakers, selection, span } };
  }

  #show(title, state) {
    const sameSpeakers = state.speakers.join("\n") === this.speakers.join("\n");
    Object.assign(this, state);
    if (!sameSpeakers) this.dispatchEvent(new Event("speakers"));
    this.dispatchEvent(new CustomEvent("edit", { detail: title }));
    this.dispatchEvent(new Event("select"));
  }
}

/** Each of `chosen` as it stands in `turns`, where it may have become part of a longer turn. */
function successors(chosen, turns) {
  const present = new Set(turns);
  const heir = (turn) => turns.find((other) => other.speaker === turn.speaker && overlaps(other, turn));
  const found = new Set(chosen.map((turn) => (present.has(turn) ? turn : heir(turn))));
  return turns.filter((turn) => found.has(turn));
}
