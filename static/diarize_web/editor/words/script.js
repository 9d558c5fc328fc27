// The transcript being corrected. A paragraph is {speaker, aside, words, start, end}, and `cut` if it was cut here.
// Neither it nor a word is ever changed, so whatever is drawn from one stays true.
//
// A change is {before, after, was, speaker}: some words in a row, those that take their place, and whose each are.

import { wordFrom } from "../../words.js";
import { clamp, contains, overlaps } from "../turns.js";

const PARAGRAPH_PAUSE = 4;
const REACH = 1; // a word this near a turn was said in it

export const reversed = (changes) =>
  changes
    .map(({ before, after, was, speaker }) => ({ before: after, after: before, was: speaker, speaker: was }))
    .reverse();

/** What the server knows a word by. Confirming it leaves it the same word. */
export const same = (a, b) =>
  a === b ||
  (a.start === b.start && a.end === b.end && a.text === b.text && a.origin.every((part, at) => part === b.origin[at]));
export const equal = (a, b) => same(a, b) && a.confidence === b.confidence && a.attached === b.attached;

function paragraphOf({ speaker, aside = false, cut = false }, words) {
  let [start, end] = [Infinity, 0];
  for (const word of words) [start, end] = [Math.min(start, word.start), Math.max(end, word.end)];
  return { speaker, aside, cut, words, start, end };
}

/** Sends "change" when the paragraphs do, and "correct" with the changes that are to be saved. */
export class Script extends EventTarget {
  paragraphs = [];
  guessed = false; // whether words have changed speaker here since the server last placed them

  /** Take the server's paragraphs, made for the turns `placed`, and bring them up to the turns and changes made since. */
  load(paragraphs, placed, turns, changes) {
    const known = Map.groupBy(this.paragraphs, (paragraph) => paragraph.start);
    this.paragraphs = paragraphs.map(({ words, ...about }) => {
      const fresh = paragraphOf(about, words.map(wordFrom));
      return known.get(fresh.start)?.find((old) => readsAlike(old, fresh)) ?? fresh;
    });
    this.guessed = false;
    this.#follow(placed, turns);
    for (const change of changes) this.#make(change);
    this.#settle();
  }

  /** Follow an edit of the turns, and make those of `changes` whose words are still there. Gives those made. */
  edit(turnsBefore, turns, changes) {
    this.#follow(turnsBefore, turns);
    const made = changes.filter((change) => this.#make(change));
    this.#settle();
    if (made.length) this.dispatchEvent(new CustomEvent("correct", { detail: made }));
    return made;
  }

  /** Where a word stands now, as {paragraph, index, word}. */
  locate(word) {
    for (const paragraph of this.paragraphs) {
      if (word.start < paragraph.start || word.start > paragraph.end) continue;
      const index = paragraph.words.findIndex((other) => same(other, word));
      if (index >= 0) return { paragraph, index, word: paragraph.words[index] };
    }
    return null;
  }

  /** The word being said at a time, by `speaker` if they have one then; else the next to be said, or the last. */
  wordAt(time, speaker) {
    const near = this.paragraphs.filter((paragraph) => contains(paragraph, time));
    const nextIn = (paragraph) => paragraph?.words.find((word) => word.end > time);
    const own = this.paragraphs.find((one) => one.speaker === speaker && one.end > time && one.start < time + REACH);
    return (
      nextIn(own) ??
      near.map(nextIn).sort((a, b) => a.start - b.start)[0] ??
      nextIn(this.paragraphs.find((paragraph) => paragraph.end > time)) ??
      this.paragraphs.at(-1)?.words.at(-1)
    );
  }

  /** The words after (1) or before (-1) this one, in reading order. */
  *beyond(word, direction) {
    const place = this.locate(word);
    let index = place.index + direction;
    for (let at = this.paragraphs.indexOf(place.paragraph); this.paragraphs[at]; at += direction) {
      const { words } = this.paragraphs[at];
      for (index ??= direction > 0 ? 0 : words.length - 1; words[index]; index += direction) yield words[index];
      index = null;
    }
  }

  /** Two words and all that are read between them. */
  between(one, other) {
    const place = (word) => {
      const { paragraph, index } = this.locate(word);
      return [this.paragraphs.indexOf(paragraph), index];
    };
    const [[first, from], [last, to]] = [place(one), place(other)].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    const words = this.paragraphs.slice(first, last + 1).flatMap((paragraph) => paragraph.words);
    return words.slice(from, words.length - this.paragraphs[last].words.length + to + 1);
  }

  /** Words in reading order, as a {paragraph, words} for each paragraph that they are in. */
  byParagraph(words) {
    const wanted = new Set(words);
    const [start, end] = words.reduce(
      ([a, b], word) => [Math.min(a, word.start), Math.max(b, word.start)],
      [Infinity, 0],
    );
    return this.paragraphs
      .filter((paragraph) => paragraph.end >= start && paragraph.start <= end)
      .map((paragraph) => ({ paragraph, words: paragraph.words.filter((word) => wanted.has(word)) }))
      .filter((part) => part.words.length);
  }

  #make({ before, after, was, speaker }) {
    const places = before.map((word) => this.locate(word));
    if (places.includes(null) || (!before.length && this.locate(after[0]))) return false;
    const host = places[0]?.paragraph ?? this.#hostFor(after[0], speaker);
    const index = places[0]?.index ?? host.words.findLastIndex((word) => word.start <= after[0].start) + 1;
    const gone = new Set(places.map((place) => place.word));
    for (const paragraph of new Set([host, ...places.map((place) => place.paragraph)])) {
      const rest = paragraph.words.filter((word) => !gone.has(word));
      let parts = [paragraphOf(paragraph, paragraph === host ? rest.toSpliced(index, 0, ...after) : rest)];
      if (paragraph === host && was !== speaker) {
        const moved = new Set(after);
        parts = this.#cut(parts[0], (word) => (moved.has(word) ? speaker : paragraph.speaker));
      }
      this.paragraphs.splice(this.paragraphs.indexOf(paragraph), 1, ...parts);
    }
    return true;
  }

  /** The paragraph that a word which replaces none goes into. */
  #hostFor(word, speaker) {
    const distance = (paragraph) => Math.max(0, paragraph.start - word.end, word.start - paragraph.end);
    const near = this.paragraphs.filter((one) => one.speaker === speaker && distance(one) < REACH);
    if (near.length) return near.sort((a, b) => distance(a) - distance(b))[0];
    this.paragraphs.push(paragraphOf({ speaker, cut: true }, []));
    this.guessed = true;
    return this.paragraphs.at(-1);
  }

  /** The server says whose each word is. Until it has, a word whose turn has gone goes to a turn that came in its place. */
  #follow(before, after) {
    if (before === after) return;
    const [old, present] = [new Set(before), new Set(after)];
    const gone = Map.groupBy(
      before.filter((turn) => !present.has(turn)),
      (turn) => turn.speaker,
    );
    const come = after.filter((turn) => !old.has(turn));
    this.guessed = true;
    this.paragraphs = this.paragraphs.flatMap((paragraph) => {
      const around = { start: paragraph.start - REACH, end: paragraph.end + REACH };
      const left = gone.get(paragraph.speaker)?.filter((turn) => overlaps(turn, around));
      if (!left?.length) return paragraph;
      const heirs = come.filter((turn) => overlaps(turn, around));
      return this.#cut(paragraph, (word) => heirOf(word, left, heirs) ?? paragraph.speaker);
    });
  }

  #cut(paragraph, speakerOf) {
    const runs = [];
    for (const word of paragraph.words) {
      const speaker = speakerOf(word);
      if (runs.at(-1)?.speaker !== speaker) runs.push({ speaker, words: [] });
      runs.at(-1).words.push(word);
    }
    if (runs.length === 1 && runs[0].speaker === paragraph.speaker) return [paragraph];
    this.guessed = true;
    return runs.map(({ speaker, words }) => paragraphOf({ speaker, aside: paragraph.aside, cut: true }, words));
  }

  /** In reading order, with what was cut joined to a neighbour of the same speaker. */
  #settle() {
    const settled = [];
    for (const next of this.paragraphs.filter(({ words }) => words.length).sort((a, b) => a.start - b.start)) {
      const last = settled.at(-1);
      const goesOn =
        last?.speaker === next.speaker && last.aside === next.aside && next.start - last.end < PARAGRAPH_PAUSE;
      const joins = goesOn && (last.cut || next.cut) && next.end - last.start < 60;
      settled.push(joins ? paragraphOf({ ...settled.pop(), cut: next.cut }, [...last.words, ...next.words]) : next);
    }
    this.paragraphs = settled;
    this.dispatchEvent(new Event("change"));
  }
}

function heirOf(word, left, heirs) {
  const middle = (word.start + word.end) / 2;
  const turn = left.find((one) => contains(one, middle)) ?? left.find((one) => overlaps(one, word));
  if (!turn) return null;
  const covering = heirs.filter((heir) => contains(heir, clamp(middle, turn.start, turn.end - 0.001)));
  const apart = (heir) =>
    heir.speaker === turn.speaker ? -1 : Math.abs(heir.start - turn.start) + Math.abs(heir.end - turn.end);
  return covering.sort((a, b) => apart(a) - apart(b))[0]?.speaker;
}

function readsAlike(a, b) {
  const isLike = a.speaker === b.speaker && a.aside === b.aside && !a.cut && a.words.length === b.words.length;
  return isLike && a.words.every((word, index) => equal(word, b.words[index]));
}
