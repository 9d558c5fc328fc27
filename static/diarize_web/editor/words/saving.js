// Save changes to the words as they are made, and keep the transcript in step with the server's.

import { api, randomKey } from "../../api.js";
import { Autosave, stateAfter } from "../autosave.js";
import { sendWords } from "../sending.js";
import { equal, same } from "./script.js";

const MOST_IN_A_SAVE = 5000;
const LOOK_EVERY_MS = 10_000; // for a colleague's changes, and for more of an unfinished transcription

/** Sends "load" with the server's answer, and "clash" with my changes to words that someone else had changed. */
export class WordSaving extends Autosave {
  #waiting = []; // changes that have not been sent
  #sent = null; // {key, changes} that may have arrived: they are sent again, just so, before any others
  #version = null;
  #complete = true;
  #stale = false;

  /** `turnSaving` says which labels the server has, for it to place the words under. */
  constructor({ work, memory, recording, turnSaving, typing }) {
    super(memory);
    Object.assign(this, { work, recording, turnSaving, typing, script: work.script });
    this.script.addEventListener("correct", ({ detail }) => {
      for (const change of detail) this.#add(change);
      this.changed();
    });
    turnSaving.addEventListener("state", () => turnSaving.state === "saved" && this.#refresh());
    typing.addEventListener("close", () => this.#stale && this.#refresh());
    setInterval(() => document.hidden || this.problem || this.#look(), LOOK_EVERY_MS);
  }

  get unsaved() {
    return this.#sent !== null || this.#waiting.length > 0;
  }

  get draft() {
    return { sent: this.#sent, waiting: this.#waiting };
  }

  /** Show the words that the page opened with, and go on from what earlier visits could not save. */
  open(answer, placed) {
    for (let draft; !this.#sent && (draft = this.memory.adoptDraft());) {
      this.#sent = draft.sent;
      this.#waiting.push(...draft.waiting);
      this.keepDraft();
    }
    if (answer) this.#load(answer, placed);
    this.#stale = !answer;
    if (this.unsaved) this.save();
  }

  async send() {
    if (!this.unsaved) return;
    while (this.unsaved) {
      this.#sent ??= { key: randomKey(), changes: this.#waiting.splice(0, MOST_IN_A_SAVE) };
      this.keepDraft();
      await this.#post(this.#sent);
    }
    this.hasSaved = true;
    this.#refresh();
  }

  async #post({ key, changes }) {
    try {
      const { version } = await sendWords(this.recording, { key, changes });
      this.#stale ||= version !== this.#version + 1;
      this.#version = version;
    } catch (error) {
      const clashes = new Set(error.body?.clashes);
      if (!clashes.size && stateAfter(error) !== "refused") throw error;
      this.#sent = null;
      this.#waiting = [...changes.filter((_, index) => !clashes.has(index)), ...this.#waiting];
      if (!clashes.size) throw error;
      this.#stale = true;
      this.dispatchEvent(new CustomEvent("clash", { detail: changes.filter((_, index) => clashes.has(index)) }));
    }
    this.#sent = null;
  }

  #add(change) {
    const net = this.#waiting.length ? folded(this.#waiting.at(-1), change) : null;
    if (net) this.#waiting.pop();
    this.#waiting.push(...(net ?? [change]));
  }

  async #look() {
    const latest = await api("GET", `/recordings/${this.recording}/transcript/corrections?limit=1`).catch(() => null);
    this.#stale ||= latest !== null && (!this.#complete || latest.items[0]?.version > this.#version);
    this.#refresh();
  }

  /** In turn with the saves, so that the answer has every change that was sent and none that is waiting. */
  #refresh() {
    this.inTurn(async () => {
      const isDue = this.#stale || (this.script.guessed && this.#version !== null && !this.turnSaving.unsaved);
      if (!isDue || this.typing.isOpen) return;
      const { of, turns } = this.turnSaving.stored;
      const answer = await api("GET", `/recordings/${this.recording}/transcript/words?of=${of}`).catch(() => null);
      this.#stale = !answer || this.typing.isOpen;
      if (!this.#stale) this.#load(answer, turns);
    });
  }

  #load(answer, placed) {
    const { work } = this;
    this.#version = answer.version;
    this.#complete = answer.complete;
    this.dispatchEvent(new CustomEvent("load", { detail: answer }));
    this.script.load(answer.paragraphs, placed, work.turns, [...(this.#sent?.changes ?? []), ...this.#waiting]);
    if (work.words.length) work.selectWords(work.words);
    else work.select(work.selection, work.span);
  }
}

/** Two changes as one or none, if the second goes on from the first: a word is saved once, and not a letter at a time. */
function folded(first, second) {
  const without = (words, others, alike = same) => words.filter((word) => !others.some((other) => alike(word, other)));
  const untouched = without(second.before, first.after);
  const refills = second.after.some((word) => first.before.some(({ start }) => start === word.start));
  if (untouched.length === second.before.length && !refills) return null;
  const byStart = (a, b) => a.start - b.start;
  const before = [...first.before, ...untouched].sort(byStart);
  const after = [...without(first.after, second.before), ...second.after].sort(byStart);
  if (before.length === after.length && !without(before, after, equal).length) return [];
  return first.was === first.speaker && second.was === second.speaker ? [{ ...second, before, after }] : null;
}
