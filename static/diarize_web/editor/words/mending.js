// What each command does to the selected words, and how they are selected.

import { isDoubtful, quoted } from "../../words.js";
import { needs } from "../editing.js";
import { SHORTEST, applied, checked, common, erased, extent, lengthOf, overlaps, rounded, tidy } from "../turns.js";
import { same } from "./script.js";

const HEARD_AROUND = 0.8; // seconds, since a word alone is hard to make out

export class Mending {
  #anchor = null; // the end of the selection that stays when it is extended
  #gift = null; // the selection that the last gift left, while nothing else has happened

  constructor(work, listening) {
    Object.assign(this, { work, listening, script: work.script });
    work.addEventListener("edit", () => (this.#gift = null));
    work.addEventListener("select", () => {
      if (work.words.length !== this.#gift?.length || !same(work.words[0], this.#gift[0])) this.#gift = null;
    });
  }

  /** Where words begin to be selected: at the playhead, in the selected turn if there is one. */
  get #here() {
    const { turn } = this.work;
    const { now } = this.listening;
    const time = turn && (now < turn.start || now >= turn.end) ? turn.start : now;
    return needs(this.script.wordAt(time, turn?.speaker), "This recording has no words yet.");
  }

  /** The end of the selection that moves. */
  get #cursor() {
    const { words } = this.work;
    return words.at(words.at(-1) === this.#anchor ? 0 : -1);
  }

  /** Select from one word to another, with the playhead at the first. */
  select(anchor, cursor = anchor) {
    this.#anchor = anchor;
    this.work.selectWords(this.script.between(anchor, cursor));
    this.listening.seek(this.work.words[0].start);
  }

  /** Select the word at the playhead, unless some are selected. True if they were. */
  begin() {
    if (this.work.words.length) return true;
    this.select(this.#here);
    return false;
  }

  extendTo(word) {
    const { words } = this.work;
    this.select(words.includes(this.#anchor) ? this.#anchor : (words[0] ?? word), word);
  }

  step(direction, extending) {
    if (!this.begin()) return;
    const from = extending ? this.#cursor : this.work.words.at(direction > 0 ? -1 : 0);
    const word = this.script.beyond(from, direction).next().value ?? from;
    if (extending) this.extendTo(word);
    else this.select(word);
  }

  toParagraphEdge(direction, extending) {
    const word = this.script.locate(this.#cursor).paragraph.words.at(direction > 0 ? -1 : 0);
    if (extending) this.extendTo(word);
    else this.select(word);
  }

  selectParagraph() {
    const { words } = this.script.locate(this.#cursor).paragraph;
    this.select(words[0], words.at(-1));
  }

  stepParagraph(direction) {
    const { paragraphs } = this.script;
    const next = paragraphs[paragraphs.indexOf(this.script.locate(this.#cursor).paragraph) + direction];
    this.select(needs(next, `No paragraph ${direction > 0 ? "after" : "before"} this.`).words[0]);
    this.listening.play(next);
  }

  hear() {
    const { start, end } = extent(this.work.words);
    const margin = end - start < 2 ? HEARD_AROUND : 0;
    this.listening.play({ start: start - margin, end: end + margin / 2 }, start);
  }

  /** The next doubtful word that way, if there is one before the end. */
  #doubtBeyond(direction) {
    const from = this.work.words.at(direction > 0 ? -1 : 0) ?? this.#here;
    if (!this.work.words.length && direction > 0 && isDoubtful(from)) return from;
    for (const word of this.script.beyond(from, direction)) if (isDoubtful(word)) return word;
    return null;
  }

  visitDoubt(direction) {
    const wrapped = () =>
      this.script.paragraphs.flatMap(({ words }) => words.filter(isDoubtful)).at(direction > 0 ? 0 : -1);
    this.select(needs(this.#doubtBeyond(direction) ?? wrapped(), "No doubtful word is left."));
    this.hear();
  }

  confirm() {
    const { words } = this.work;
    if (!words.some(isDoubtful)) return;
    const changes = this.#changes((own) => own.map((word) => (isDoubtful(word) ? checked(word) : word)));
    this.work.correct(`Confirmed ${quoted(words)}`, { corrections: changes, words });
  }

  delete() {
    const { words } = this.work;
    const next = this.script.beyond(words.at(-1), 1).next().value ?? this.script.beyond(words[0], -1).next().value;
    this.work.correct(`Deleted ${quoted(words)}`, { corrections: this.#changes(() => []), words: next ? [next] : [] });
  }

  /** The words go to the speaker, and so does their time in the turns. */
  give(speaker) {
    const { work } = this;
    if (this.#gift) work.undo(); // a wrong number is mended by the right one
    const parts = this.script.byParagraph(work.words).filter(({ paragraph }) => paragraph.speaker !== speaker);
    if (!parts.length) return `These are ${speaker}'s words.`;
    let { turns } = work;
    for (const { paragraph, words } of parts)
      turns = applied(turns, this.#timeGiven(turns, paragraph.speaker, words, speaker));
    const own = tidy(turns).filter((turn) => turn.speaker === speaker);
    const given = (word) => {
      const shared = (turn) => lengthOf(common(turn, word));
      const { start, end } = own.reduce((best, turn) => (shared(turn) > shared(best) ? turn : best));
      return { ...word, origin: [start, end, speaker, "given"] };
    };
    const corrections = parts.map(({ paragraph, words }) => ({
      before: words,
      after: words.map(given),
      was: paragraph.speaker,
      speaker,
    }));
    const successors = new Map(
      corrections.flatMap(({ before, after }) => before.map((word, index) => [word, after[index]])),
    );
    const words = work.words.map((word) => successors.get(word) ?? word);
    work.correct(`Gave ${quoted(words)} to ${speaker}`, { turns, corrections, words });
    this.#gift = words;
    return undefined;
  }

  /** Cut the words out of their speaker's turns, up to a turn's edge where no other word of theirs is left. */
  #timeGiven(turns, from, words, speaker) {
    const said = extent(words);
    said.end = rounded(Math.max(said.end, said.start + SHORTEST));
    const own = turns.filter((turn) => turn.speaker === from && overlaps(turn, said));
    if (!own.length) return { added: [checked(said, { speaker })] };
    const whole = extent(own);
    const middle = (word) => (word.start + word.end) / 2;
    const staying = this.script.paragraphs
      .filter((paragraph) => paragraph.speaker === from && overlaps(paragraph, whole))
      .flatMap((paragraph) => paragraph.words)
      .filter((word) => middle(word) > whole.start && middle(word) < whole.end && !words.includes(word));
    const isTalkingToo = turns.some(
      (turn) => turn.speaker === speaker && lengthOf(common(turn, said)) >= 0.8 * lengthOf(said),
    );
    if (isTalkingToo && staying.length) return {}; // both talk here, and only the words were with the wrong one
    const span = {
      start: staying.some((word) => word.start < said.start) ? said.start : whole.start,
      end: staying.some((word) => word.start > words.at(-1).start) ? said.end : whole.end,
    };
    const { removed, added } = erased(own, span);
    return { removed, added: [...added, ...own.map((turn) => checked(common(turn, span), { speaker }))] };
  }

  #changes(afterOf) {
    return this.script
      .byParagraph(this.work.words)
      .map(({ paragraph: { speaker }, words }) => ({ before: words, after: afterOf(words), was: speaker, speaker }));
  }
}
