// The transcript on the page. Only the minutes near what is in sight are drawn, so its length costs nothing.

import { clock } from "../../clock.js";
import { element } from "../../element.js";
import { player } from "../../stage.js";
import { slotClass } from "../../theme.js";
import { drawWords, spanOf } from "../../words.js";
import { contains, overlaps } from "../turns.js";

const SHEET_SECONDS = 60;
const ROW_PIXELS = 34; // guesses, for the height of what is not drawn
const WORD_PIXELS = 1.6;
const LOOK_AROUND_MS = 3000; // after scrolling by hand, playback leaves the transcript where it is for this long

const sheetNumber = (paragraph) => Math.floor(paragraph.start / SHEET_SECONDS);

export class TranscriptView {
  box = document.getElementById("words");
  #sheets = [];
  #paragraphs = new Map(); // by sheet
  #drawn = new Set(); // the numbers of sheets
  #rows = new WeakMap(); // by paragraph
  #held = false;
  #scrolledAt = -Infinity;
  #rowKeys = "";

  constructor(work) {
    Object.assign(this, { work, script: work.script });
    const watcher = new IntersectionObserver((entries) => this.#onSight(entries), {
      root: this.box,
      rootMargin: "200px",
    });
    for (let start = 0; start <= work.duration + SHEET_SECONDS; start += SHEET_SECONDS) {
      // Until the words come, each has some height, or all would be in sight and so be drawn.
      this.#sheets.push(this.box.appendChild(element("div", { className: "sheet", style: "height: 50vh" })));
      watcher.observe(this.#sheets.at(-1));
    }
    this.script.addEventListener("change", () => this.#draw());
    work.addEventListener("select", () => this.#onSelect());
    player.addEventListener("time", () => this.#onTime());
    for (const name of ["wheel", "touchmove"]) {
      this.box.addEventListener(name, () => (this.#scrolledAt = performance.now()), { passive: true });
    }
  }

  /** Show a text field in place of a paragraph's words, or in a new row if it has none, and draw nothing else until the result is called. */
  lend(paragraph, ...nodes) {
    const number = sheetNumber(paragraph);
    if (!this.#drawn.has(number)) this.#fill(number);
    if (!paragraph.words.length) {
      const next = this.#paragraphs.get(number)?.find(({ start }) => start > paragraph.start);
      this.#sheets[number].insertBefore(this.#newRow(paragraph), this.#rows.get(next) ?? null);
    }
    this.#rows.get(paragraph).lastChild.replaceChildren(...nodes);
    this.#rows.delete(paragraph);
    this.#held = true;
    return () => {
      this.#held = false;
      this.#draw();
    };
  }

  /** Draw a word, and scroll the transcript to it if it is not in sight. */
  reveal(word) {
    const place = word && !this.#held && this.script.locate(word);
    if (!place) return;
    const number = sheetNumber(place.paragraph);
    const missing = [number - 1, number, number + 1].filter((near) => this.#sheets[near] && !this.#drawn.has(near));
    for (const near of missing) this.#fill(near);
    if (missing.length) this.#mark();
    const [box, span] = [this.box, spanOf(place.word)].map((each) => each.getBoundingClientRect());
    const onScreen = Math.min(box.height, innerHeight - box.top); // in a low window, the box runs past the bottom
    const height = onScreen > 2 * ROW_PIXELS ? onScreen : box.height;
    if (span.top < box.top + 8 || span.bottom > box.top + height - 8) this.box.scrollTop += span.top - box.top - height / 3;
  }

  #draw() {
    if (this.#held) return;
    const rowKeys = this.work.speakers.join("\n");
    if (rowKeys !== this.#rowKeys) this.#rows = new WeakMap();
    this.#rowKeys = rowKeys;
    const earlier = this.#paragraphs;
    this.#paragraphs = Map.groupBy(this.script.paragraphs, sheetNumber);
    this.#sheets.forEach((sheet, number) => {
      const paragraphs = this.#paragraphs.get(number) ?? [];
      if (this.#drawn.has(number)) this.#fill(number);
      else if (!earlier.has(number)) {
        sheet.style.height = `${paragraphs.reduce((sum, { words }) => sum + ROW_PIXELS + WORD_PIXELS * words.length, 0)}px`;
      }
    });
    this.#mark();
  }

  #onSight(entries) {
    for (const { target: sheet, isIntersecting } of entries) {
      const number = this.#sheets.indexOf(sheet);
      if (isIntersecting && !this.#drawn.has(number)) this.#fill(number);
      if (!isIntersecting && this.#drawn.has(number) && !this.#held && !getSelection().containsNode(sheet, true)) {
        sheet.style.height = `${sheet.offsetHeight}px`;
        sheet.replaceChildren();
        this.#drawn.delete(number);
      }
    }
    this.#mark();
  }

  #fill(number) {
    const sheet = this.#sheets[number];
    const rows = (this.#paragraphs.get(number) ?? []).map(
      (paragraph) => this.#rows.get(paragraph) ?? this.#newRow(paragraph),
    );
    for (const old of [...sheet.children]) if (!rows.includes(old)) old.remove();
    rows.forEach(
      (row, index) => sheet.children[index] === row || sheet.insertBefore(row, sheet.children[index] ?? null),
    );
    sheet.style.height = "";
    this.#drawn.add(number);
  }

  #newRow(paragraph) {
    const { speaker, aside, words, start } = paragraph;
    const key = this.work.speakers.indexOf(speaker) + 1;
    const name = element("strong", { title: speaker ?? "" }, speaker ?? "Nobody");
    const who = element(
      "div",
      { className: "who" },
      key ? element("b", {}, key) : "",
      name,
      element("time", {}, clock(start)),
    );
    const className = `paragraph ${key ? slotClass(this.work.slotOf(speaker)) : ""} ${aside ? "aside" : ""}`;
    this.#rows.set(paragraph, element("div", { className }, who, drawWords(words)));
    return this.#rows.get(paragraph);
  }

  get #inSight() {
    return [...this.#drawn].flatMap((number) => this.#paragraphs.get(number) ?? []);
  }

  #onSelect() {
    const { words, turn, span } = this.work;
    const edge = words.find((word, index) => index === 0 && !spanOf(word)?.matches(".chosen")) ?? words.at(-1);
    if (!this.#isLookingAround)
      this.reveal(edge ?? ((span ?? turn) && this.script.wordAt((span ?? turn).start, turn?.speaker)));
    if (edge && !player.playing && !this.#held) spanOf(edge)?.scrollIntoView({ block: "nearest" });
    this.#mark();
  }

  get #isLookingAround() {
    return player.playing && performance.now() - this.#scrolledAt < LOOK_AROUND_MS;
  }

  #mark() {
    const { words, selection, span } = this.work;
    const spans = span ? [span] : selection;
    const inTurn = this.#inSight.flatMap((paragraph) => {
      const own = spans.filter(
        (one) => (one.speaker ?? paragraph.speaker) === paragraph.speaker && overlaps(one, paragraph),
      );
      return own.length
        ? paragraph.words.filter((word) => own.some((one) => contains(one, (word.start + word.end) / 2)))
        : [];
    });
    this.#classify("chosen", words);
    this.#classify("in-turn", inTurn);
  }

  #onTime() {
    const { time, playing } = player;
    const saying = playing ? this.script.paragraphs.filter((paragraph) => contains(paragraph, time)) : [];
    const words = saying.flatMap((paragraph) => paragraph.words.filter((word) => contains(word, time)));
    if (words[0] && !spanOf(words[0])?.matches(".heard") && !this.#isLookingAround) this.reveal(words[0]);
    if (!playing && !this.work.words.length) this.reveal(this.script.wordAt(time, this.work.turn?.speaker));
    this.#classify("heard", words);
  }

  #classify(name, words) {
    const spans = new Set(words.map((word) => spanOf(word)));
    for (const span of this.box.querySelectorAll(`.${name}`)) if (!spans.has(span)) span.classList.remove(name);
    for (const span of spans) span?.classList.add(name);
  }
}
