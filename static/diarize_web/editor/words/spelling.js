// From typed text to words with times. It is done here, and not by the server, so that typing and Undo work offline.

import { rounded } from "../turns.js";
import { equal } from "./script.js";

const LONGEST_WORD = 200;
const LONGEST_GUESS = 0.4; // seconds, for a word that is typed into a long pause

export const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const soundOf = ({ text }) => text.replace(/[^\p{L}\p{M}\p{N}]/gu, "").toLowerCase();

/** `text` as words with the times of these. One that stays keeps all it has, and new ones share what they replace. */
export function respell(words, text) {
  const pieces = piecesOf(text, words);
  const result = stretches(words.map(soundOf), pieces.map(soundOf), (a, b) => a === b).flatMap(
    ([from, to, first, after]) => {
      const [gone, come] = [words.slice(from, to), pieces.slice(first, after)];
      if (gone.length === come.length) return gone.map((word, index) => rewritten(word, come[index]));
      if (gone.length) return spread(come, gone[0].start, gone.at(-1).end, gone[0].origin);
      return inserted(come, words[from - 1], words[from]);
    },
  );
  return inOrder(result, words);
}

/** Words are stored by their starts. So where a new one has no room, the next starts a moment later. */
function inOrder(result, words) {
  const old = new Set(words.map((word) => word.start));
  for (let index = 1; index < result.length; index++) {
    const [last, word] = [result[index - 1], result[index]];
    const stoodSo =
      word.start < last.start
        ? old.has(word.start) && last.start - word.start > 0.1
        : words.includes(last) && words.includes(word);
    if (word.start > last.start || stoodSo) continue;
    const start = rounded(last.start + 0.001);
    result[index] = { ...word, start, end: Math.max(word.end, start) };
  }
  return result;
}

/** The changes that make one row of a speaker's words into another: one for each stretch that differs. */
export function changesBetween(before, after, speaker) {
  return stretches(before, after, equal)
    .filter(([, , , , alike]) => !alike)
    .map(([from, to, first, end]) => ({
      before: before.slice(from, to),
      after: after.slice(first, end),
      was: speaker,
      speaker,
    }));
}

/** Text is cut at spaces, and around those of `words` that have none between them, as in Chinese. */
function piecesOf(text, words) {
  const isJoined = (word, index) => word.attached || words[index + 1]?.attached || word.text.includes(" ");
  const either = (some) =>
    [...new Set(some.map((word) => word.text))]
      .sort((a, b) => b.length - a.length)
      .map(escaped)
      .join("|");
  const joined = either(words.filter(isJoined));
  const whole = either(words.filter((word, index) => !isJoined(word, index)));
  const word = joined
    ? `${whole && `(?<!\\S)(?:${whole})(?!\\S)|`}${joined}|(?:(?!${joined})\\S){1,${LONGEST_WORD}}`
    : `\\S{1,${LONGEST_WORD}}`;
  const printable = text.replace(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ");
  return Array.from(printable.matchAll(new RegExp(`( ?)(${word})`, "gu")), ([, space, found], index) => ({
    text: found,
    attached: index ? !space : words[0].attached,
  }));
}

/** Cut two lists into stretches that are alike and that are not, as [from, to, first, after, alike]. */
function stretches(old, fresh, alike) {
  let [head, tail] = [0, 0];
  const shortest = Math.min(old.length, fresh.length);
  while (head < shortest && alike(old[head], fresh[head])) head++;
  while (tail < shortest - head && alike(old.at(-1 - tail), fresh.at(-1 - tail))) tail++;
  const [oldEnd, freshEnd] = [old.length - tail, fresh.length - tail];

  // The length of the longest common subsequence of what is left from each pair of places.
  const common = Array.from({ length: oldEnd - head + 1 }, () => new Uint16Array(freshEnd - head + 1));
  const from = (i, j) => common[i - head][j - head];
  for (let i = oldEnd - 1; i >= head; i--) {
    for (let j = freshEnd - 1; j >= head; j--) {
      common[i - head][j - head] = alike(old[i], fresh[j])
        ? from(i + 1, j + 1) + 1
        : Math.max(from(i + 1, j), from(i, j + 1));
    }
  }
  const found = [[0, head, 0, head, true]];
  for (let [i, j] = [head, head]; i < oldEnd || j < freshEnd;) {
    const isAlike = i < oldEnd && j < freshEnd && alike(old[i], fresh[j]);
    if (found.at(-1)[4] !== isAlike) found.push([i, i, j, j, isAlike]);
    if (isAlike) [i, j] = [i + 1, j + 1];
    else if (j === freshEnd || (i < oldEnd && from(i + 1, j) >= from(i, j + 1))) i++;
    else j++;
    Object.assign(found.at(-1), { 1: i, 3: j });
  }
  return [...found, [oldEnd, old.length, freshEnd, fresh.length, true]];
}

function rewritten(word, piece) {
  if (word.text === piece.text && word.attached === piece.attached) return word;
  return { ...word, ...piece, confidence: soundOf(word) === soundOf(piece) ? word.confidence : null };
}

/** Share a span out among words by their lengths. */
function spread(pieces, start, end, origin) {
  const step = Math.max(0, end - start) / pieces.reduce((sum, { text }) => sum + text.length + 1, 0);
  let letters = 0;
  return pieces.map((piece) => {
    const from = rounded(start + step * letters);
    letters += piece.text.length + 1;
    return { ...piece, start: from, end: rounded(start + step * letters), confidence: null, origin };
  });
}

/** Into the pause between two words or, if there is hardly one, the second half of the first. */
function inserted(pieces, before, after) {
  const longest = LONGEST_GUESS * pieces.length;
  if (!before) return spread(pieces, Math.max(0, after.start - longest), after.start, after.origin);
  const end = Math.min(before.end + longest, after?.start > before.start ? after.start : Infinity);
  const start = end - before.end >= longest / 4 ? before.end : (before.start + Math.min(before.end, end)) / 2;
  return spread(pieces, start, end, before.origin);
}
