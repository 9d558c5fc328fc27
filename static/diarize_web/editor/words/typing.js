// Mending a paragraph as text. Each letter is a change at once, and all of them together are one step to undo.

import { element } from "../../element.js";
import { player } from "../../stage.js";
import { quoted, textOf } from "../../words.js";
import { needs } from "../editing.js";
import { contains, overlaps } from "../turns.js";
import { changesBetween, respell } from "./spelling.js";

const LONGEST_TEXT = 20_000;

/** Sends "close" when the text has been left. */
export class Typing extends EventTarget {
  #field = null;
  #close = null;
  #words = []; // as the field reads now

  constructor({ work, view, mending, listening }) {
    super();
    Object.assign(this, { work, view, mending, listening });
  }

  get isOpen() {
    return this.#field !== null;
  }

  /** Open the paragraph of the selected words with those words selected, but for the punctuation around them. */
  open() {
    const { work } = this;
    if (this.isOpen) return;
    const blank = this.#blank;
    if (!blank) this.mending.begin();
    const [{ paragraph, words }] = blank
      ? [{ paragraph: { ...work.turn, words: [] }, words: [] }]
      : work.script.byParagraph(work.words);
    const field = element("textarea", {
      value: textOf(paragraph.words),
      rows: 1,
      dir: "auto",
      maxLength: LONGEST_TEXT,
    });
    field.ariaLabel = `What ${paragraph.speaker ?? "nobody"} says`;
    const giveBack = this.view.lend(paragraph, field);
    const end = textOf(paragraph.words.slice(0, paragraph.words.indexOf(words.at(-1)) + 1)).length;
    const [, lead, , trail] = /^(\p{P}*)(.*?)(\p{P}*)$/su.exec(textOf(words));
    const fit = () => (field.style.height = `${field.scrollHeight}px`);
    fit();
    field.focus({ preventScroll: !blank });
    field.setSelectionRange(end - textOf(words).length + lead.length, end - trail.length);
    this.#field = field;
    this.#words = paragraph.words;
    this.listening.held = true;

    let step = null;
    field.oninput = () => {
      fit();
      const typed = respell(blank ? [blank] : paragraph.words, field.value);
      const changes = changesBetween(this.#words, typed, paragraph.speaker);
      this.#words = typed;
      if (changes.length)
        step = work.correct(describe(paragraph, typed), { corrections: changes, words: this.#atCaret }, step);
    };
    field.onblur = () => document.hasFocus() && this.close(); // not for a look at another window
    this.#close = giveBack;
    if (blank) work.select(work.selection);
    else work.selectWords(words);
  }

  /** If nothing was heard in the selected turn, a word without text that has its times. */
  get #blank() {
    const { turn, span, script } = this.work;
    if (!turn || span) return null;
    const { start, end, speaker } = turn;
    const own = script.paragraphs.filter((paragraph) => paragraph.speaker === speaker && overlaps(paragraph, turn));
    if (own.some(({ words }) => words.some((word) => contains(turn, (word.start + word.end) / 2)))) return null;
    return { start, end, text: "", confidence: null, attached: false, origin: [start, end, speaker, "given"] };
  }

  close() {
    if (!this.isOpen) return;
    const [words, hadFocus] = [this.#atCaret, document.activeElement === this.#field];
    this.#field = this.#field.onblur = null;
    this.listening.held = false;
    this.#close();
    if (hadFocus) this.view.box.focus({ preventScroll: true });
    if (words.length || this.work.words.length) this.work.selectWords(words.length ? words : this.work.words);
    else this.work.select(this.work.selection);
    this.dispatchEvent(new Event("close"));
  }

  /** Play the rest of the paragraph from just before the caret, or stop. */
  listen() {
    const [word] = this.#atCaret;
    if (player.playing) player.pause();
    else
      this.listening.play(
        word ? { start: word.start - 1, end: this.#words.at(-1).end } : needs(this.work.focus, "Nothing is selected."),
      );
  }

  get #atCaret() {
    const before = this.#field.value.slice(0, this.#field.selectionEnd).replace(/\s/g, "").length;
    let letters = 0;
    const word =
      this.#words.find(({ text }) => (letters += text.replace(/\s/g, "").length) >= before) ?? this.#words.at(-1);
    return word ? [word] : [];
  }
}

function describe({ words, speaker }, typed) {
  const [change, ...more] = changesBetween(words, typed, speaker);
  if (!change || more.length) return "Edited the paragraph";
  const { before, after } = change;
  if (before.length && after.length) return `Changed ${quoted(before)} to ${quoted(after)}`;
  return after.length ? `Added ${quoted(after)}` : `Deleted ${quoted(before)}`;
}
