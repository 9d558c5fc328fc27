// The labels and words being corrected, what is selected in them, and undo and redo.

import { matchSpeakers } from "./compare.js";
import { applied, contains, extent, overlaps, renamed, speakersOf, unusedName } from "./turns.js";
import { Script, reversed } from "./words/script.js";

const UNDO_STEPS = 1000;

/** Sends "speakers" when their list changes, "edit" when the labels or words do, and "select" for what is selected. */
export class Work extends EventTarget {
  selection = []; // turns, in time order
  span = null; // a marked stretch of time, which edits act on in place of the selection; of one `speaker` if it has one
  words = []; // selected, in reading order; then no turn or span is
  script = new Script();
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
    return this.span ?? (this.turn && extent(this.selection)) ?? (this.words[0] && extent(this.words));
  }

  /** Of the turns under way at `time`, the one that began last. */
  turnAt(time, speaker) {
    return this.turns.findLast((turn) => contains(turn, time) && (speaker === undefined || turn.speaker === speaker));
  }

  select(turns, span = null) {
    const chosen = new Set(turns);
    this.selection = this.turns.filter((turn) => chosen.has(turn));
    this.span = span;
    this.words = [];
    this.dispatchEvent(new Event("select"));
  }

  selectWords(words) {
    Object.assign(this, { selection: [], span: null, words: this.#present(words) });
    this.dispatchEvent(new Event("select"));
  }

  /** Those of some words that are still there or, failing that, the one that is said then. */
  #present(words) {
    const found = words.map((word) => this.script.locate(word)?.word).filter(Boolean);
    return found.length || !words.length ? found : [this.script.wordAt(words[0].start)].filter(Boolean);
  }

  /**
   * Make `corrections` to the words, with other `turns` if they are given, and select `words`.
   * Gives the step, which a later call may name to be undone along with it.
   */
  correct(title, { corrections, words, turns = this.turns }, step = null) {
    if (!step || step !== this.#done.at(-1)) step = this.#begin(title);
    const speakers = [...new Set([...this.speakers, ...speakersOf(turns)])];
    step.title = title;
    this.#show(title, { turns, speakers, selection: [], span: null, words }, corrections, step);
    return step;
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
    this.#begin(title);
    this.#show(title, {
      turns,
      speakers: [...new Set([...speakers, ...speakersOf(turns)])],
      selection: successors(chosen, turns),
      span: null,
      words: chosen.length ? [] : this.words,
    });
  }

  #begin(title) {
    this.#done.push(this.#snapshot(title));
    if (this.#done.length > UNDO_STEPS) this.#done.shift();
    this.#undone = [];
    return this.#done.at(-1);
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
    const { title, state, corrections } = from.pop();
    to.push(this.#snapshot(title));
    this.#show(`${verb}: ${title}`, state, reversed(corrections), to.at(-1));
  }

  /** Turns go back to what they were. Words are shared with colleagues as they change, so their changes are reversed. */
  #snapshot(title) {
    const { turns, speakers, selection, span, words } = this;
    return { title, state: { turns, speakers, selection, span, words }, corrections: [] };
  }

  #show(title, state, corrections = [], step = null) {
    const { turns, speakers } = this;
    Object.assign(this, state);
    const made = this.script.edit(turns, this.turns, corrections);
    step?.corrections.push(...made);
    this.words = this.#present(this.words);
    if (made.length < corrections.length) title += ", but for words that a colleague has changed since";
    if (speakers.join("\n") !== this.speakers.join("\n")) this.dispatchEvent(new Event("speakers"));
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
