// Find and replace, across the whole transcript.

import { textOf } from "../../words.js";
import { changesBetween, escaped, respell } from "./spelling.js";

const LETTER = "[\\p{L}\\p{M}\\p{N}]";
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

const texts = new WeakMap();
const textIn = (paragraph) => texts.get(paragraph) ?? texts.set(paragraph, textOf(paragraph.words)).get(paragraph);

export class Finding {
  #form = document.getElementById("finding");
  #fields = this.#form.elements;
  #hits = []; // each {paragraph, at, found}, in reading order
  #shown = -1;

  constructor({ work, view, mending }) {
    Object.assign(this, { work, view, mending, script: work.script });
    this.#form.addEventListener("input", ({ target }) => {
      if (target !== this.#fields.replacement) this.#show(this.#search(false));
    });
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("keydown", (event) => this.#onKey(event));
    const actions = {
      previous: () => this.#step(-1),
      next: () => this.#step(1),
      one: () => this.#replaceShown(),
      all: () => this.#replace(this.#hits),
      close: () => this.close(),
    };
    for (const [name, action] of Object.entries(actions)) this.#fields[name].addEventListener("click", action);
    this.script.addEventListener("change", () => this.#form.hidden || this.#recount());
    work.addEventListener("select", () => this.#form.hidden || this.#recount(false));
  }

  open() {
    const { wanted } = this.#fields;
    const { words } = this.work;
    if (words.length && words.length < 6 && this.#form.hidden)
      wanted.value = textOf(words).replace(/^\p{P}+|\p{P}+$/gu, "");
    this.#form.hidden = false;
    wanted.select();
    wanted.focus();
    this.#recount();
  }

  close() {
    this.#form.hidden = true;
    this.view.box.focus({ preventScroll: true });
  }

  #onKey(event) {
    const { key, target, shiftKey, ctrlKey, metaKey, isComposing } = event;
    if (isComposing || !(key === "Escape" || (key === "Enter" && target.matches("input")))) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === "Escape") this.close();
    else if (target !== this.#fields.replacement) this.#step(shiftKey ? -1 : 1);
    else if (ctrlKey || metaKey) this.#replace(this.#hits);
    else this.#replaceShown();
  }

  /** Find every hit. Gives the index of the first at the selection or, with `past`, after it. */
  #search(past) {
    const { wanted, whole, exact } = this.#fields;
    const text = wanted.value.trim().replace(/\s+/g, " ");
    const edge = (letter, guard) =>
      whole.checked && !UNSPACED.test(letter) && new RegExp(LETTER, "u").test(letter) ? guard : "";
    const source =
      edge(text.at(0), `(?<!${LETTER})`) + escaped(text).replace(/['’]/g, "['’]") + edge(text.at(-1), `(?!${LETTER})`);
    const pattern = new RegExp(source, exact.checked ? "gu" : "giu");
    this.#hits = !text
      ? []
      : this.script.paragraphs.flatMap((paragraph) =>
          Array.from(textIn(paragraph).matchAll(pattern), (match) => ({ paragraph, at: match.index, found: match[0] })),
        );
    return this.#firstFrom(past ? 1 : 0);
  }

  /** The index of the first hit that starts in the first selected word (0) or after the last (1). */
  #firstFrom(side) {
    const place = this.work.words.length ? this.script.locate(this.work.words.at(-side)) : null;
    if (!place) return 0;
    const { paragraph, index } = place;
    const offset = textOf(paragraph.words.slice(0, index + side)).length;
    const found = this.#hits.findIndex((hit) =>
      hit.paragraph === paragraph ? hit.at >= offset : hit.paragraph.start >= paragraph.start,
    );
    return found < 0 ? this.#hits.length : found;
  }

  #recount(searching = true) {
    const isSelected = (index) => this.#hits[index] && wordsOf(this.#hits[index])[0] === this.work.words[0];
    const index = searching ? this.#search(false) : this.#firstFrom(0);
    this.#shown = [this.#shown, index].find(isSelected) ?? -1;
    const { length } = this.#hits;
    const count = this.#shown >= 0 ? `${this.#shown + 1} of ${length}` : `${length || "None"} found`;
    this.#fields.count.value = this.#fields.wanted.value.trim() && count;
  }

  #show(index) {
    const { length } = this.#hits;
    if (length) {
      this.#shown = (index + length) % length;
      const words = wordsOf(this.#hits[this.#shown]);
      this.mending.select(words[0], words.at(-1));
    }
    this.#recount(false);
  }

  #step(direction) {
    this.#show(this.#shown >= 0 ? this.#shown + direction : this.#firstFrom(0) - (direction < 0));
  }

  #replaceShown() {
    if (this.#shown < 0) return this.#step(1);
    this.#replace([this.#hits[this.#shown]]);
    return this.#show(this.#search(true));
  }

  #replace(hits) {
    const { wanted, replacement, exact } = this.#fields;
    const corrections = [...Map.groupBy(hits, (hit) => hit.paragraph)].flatMap(([paragraph, own]) => {
      const text = own.reduceRight((rest, { at, found }) => {
        const startsSentence = !exact.checked && /^\p{Lu}/u.test(found) && /(^|[.?!]\s)$/.test(rest.slice(0, at));
        const put = startsSentence
          ? replacement.value.replace(/^\p{Ll}(?=\P{Lu}*$)/u, (first) => first.toUpperCase())
          : replacement.value;
        return rest.slice(0, at) + put + rest.slice(at + found.length);
      }, textIn(paragraph));
      return changesBetween(paragraph.words, respell(paragraph.words, text), paragraph.speaker);
    });
    if (!corrections.length) return;
    const title = `Replaced “${wanted.value.trim()}” with “${replacement.value}”${hits.length > 1 ? ` ${hits.length} times` : ""}`;
    this.work.correct(title, {
      corrections,
      words: hits.length > 1 || !corrections[0].after.length ? this.work.words : corrections[0].after,
    });
  }
}

function wordsOf({ paragraph, at, found }) {
  let end = 0;
  return paragraph.words.filter((word, index) => {
    const start = end + (word.attached || !index ? 0 : 1);
    end = start + word.text.length;
    return start < at + found.length && end > at;
  });
}
