// The whole transcript is in the page, so that the browser can search, select and print it. It stands in sheets, which
// the browser lays out only when they come near the screen.
import { clock } from "../clock.js";
import { element } from "../element.js";
import { painted } from "../painted.js";
import { slotClass } from "../theme.js";
import { drawWords, wordFrom } from "../words.js";

const SHEET_PARAGRAPHS = 25;
const FIRST_SHEETS = 3;
const SHEETS_AT_ONCE = 25;
const PARAGRAPH_PIXELS = 56; // guesses, for the height of what is not laid out
const WORD_PIXELS = 1.8;
const CUT_IN = 0.5; // seconds of talking at once that are worth a mention
const LINGER = 0.6; // seconds of a pause for which the word before it is still the present one
export const SEEK_ERROR = 0.01; // seconds by which a browser may land short of where it was sent

export class Paragraphs {
  all = []; // each {start, end, speaker, aside, words, over: whom it cuts in on}, by their starts
  #sheets = []; // each {node, source, paragraphs, isDrawn}
  #look = {};

  constructor(box) {
    this.box = box;
  }

  /** Nothing is drawn until it is asked for. Sheets that read as before are left alone, with any selection in them. */
  set(rows, slots, mayRename) {
    const looksAlike = JSON.stringify([...slots]) === JSON.stringify([...(this.#look.slots ?? [])]) && mayRename === this.#look.mayRename;
    const sheets = [];
    let floor;
    for (let first = 0; first < rows.length; first += SHEET_PARAGRAPHS) {
      const source = rows.slice(first, first + SHEET_PARAGRAPHS).map((row) => {
        const over = !row.aside && floor?.speaker !== row.speaker && floor?.end - row.start > CUT_IN ? floor.speaker : null;
        if (!(floor?.end > row.end)) floor = row;
        return { ...row, over };
      });
      const old = this.#sheets[sheets.length];
      const isSame = looksAlike && old && JSON.stringify(old.source) === JSON.stringify(source);
      sheets.push(isSame ? old : newSheet(source, old?.node ?? this.box.appendChild(element("div", { className: "sheet" }))));
    }
    for (const { node } of this.#sheets.slice(sheets.length)) node.remove();
    [this.#sheets, this.#look, this.all] = [sheets, { slots, mayRename }, sheets.flatMap((sheet) => sheet.paragraphs)];
  }

  /** Draw every sheet, those nearest a moment first, and let the page answer its reader meanwhile. */
  async drawAll(time) {
    const sheets = this.#sheets;
    const distance = ({ paragraphs }) => Math.max(paragraphs[0].start - time, time - paragraphs.at(-1).start);
    for (const [index, sheet] of sheets.toSorted((a, b) => distance(a) - distance(b)).entries()) {
      if (index % SHEETS_AT_ONCE === FIRST_SHEETS) await painted();
      if (sheets !== this.#sheets) return;
      this.#draw(sheet);
    }
  }

  /** A word for each person who is talking, and first that of whoever began last. */
  wordsAt(time) {
    const now = time + SEEK_ERROR;
    const begun = this.between(now - LINGER, now).reverse();
    const latest = begun.sort((a, b) => a.aside - b.aside).map(({ words }) => words.findLast(({ start }) => start <= now));
    const saying = latest.filter((word) => word?.end > now);
    return saying.length ? saying : latest.filter((word) => word?.end + LINGER > now).sort((a, b) => b.end - a.end).slice(0, 1);
  }

  /** The word being said, or else the next, or else the last. */
  wordNear(time) {
    const next = this.all.find(({ end }) => end > time) ?? this.all.at(-1);
    if (next) this.#draw(next.sheet);
    return this.wordsAt(time)[0] ?? next?.words.find(({ end }) => end > time) ?? next?.words.at(-1);
  }

  /** The paragraphs during a span, drawn. */
  between(start, end) {
    const found = this.all.filter((paragraph) => paragraph.start <= end && paragraph.end >= start);
    for (const { sheet } of found) this.#draw(sheet);
    return found;
  }

  #draw(sheet) {
    if (sheet.isDrawn) return;
    sheet.isDrawn = true;
    sheet.node.replaceChildren(...sheet.paragraphs.map((paragraph) => drawParagraph(paragraph, this.#look)));
    sheet.node.style.height = "";
  }
}

function newSheet(source, node) {
  const sheet = { node, source, isDrawn: false };
  sheet.paragraphs = source.map((row) => ({ ...row, sheet, words: row.words.map(wordFrom) }));
  const height = Math.round(source.reduce((sum, { words }) => sum + PARAGRAPH_PIXELS + WORD_PIXELS * words.length, 0));
  if (!node.firstChild) Object.assign(node.style, { height: `${height}px`, containIntrinsicBlockSize: `auto ${height}px` });
  return sheet;
}

function drawParagraph({ start, speaker, aside, over, also, words }, { slots, mayRename }) {
  const isKnown = slots.has(speaker);
  // The keyboard names speakers in their own card, and not through thousands of stops here.
  const name = isKnown && mayRename ? element("button", { tabIndex: -1, title: "Name this speaker" }) : element("strong");
  if (name.matches("button")) name.dataset.rename = speaker;
  Object.assign(name, { className: "speaker", textContent: speaker ?? "Unknown speaker" });
  const head = element("div", { className: "said-by" }, name);
  if (!aside) head.append(element("time", {}, clock(start)));
  if (over) head.append(element("small", {}, `while ${over} speaks`));
  if (also) head.append(element("small", { title: "A caption goes whole to one speaker" }, `also ${also.join(", ")}`));
  const className = `said ${isKnown ? slotClass(slots.get(speaker)) : ""} ${aside ? "aside" : ""}`;
  const drawn = element("div", { className }, head, drawWords(words));
  drawn.dataset.start = start;
  return drawn;
}
