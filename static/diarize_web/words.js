// Words on a page, for reading and for correcting. A word is {start, end, text, confidence, attached, origin}.
import { element } from "./element.js";

const UNSURE_BELOW = 0.5;

const spans = new WeakMap(); // by word
const words = new WeakMap(); // by span

export const wordFrom = ([start, end, text, confidence, attached, origin]) => ({ start, end, text, confidence, attached, origin });
export const rowOf = ({ start, end, text, confidence, attached, origin }) => [start, end, text, confidence, attached, origin];
export const isDoubtful = (word) => (word.confidence ?? 1) < UNSURE_BELOW;
export const textOf = (some) => some.map((word, index) => (word.attached || !index ? "" : " ") + word.text).join("");
export const quoted = (some, most = 6) => `“${textOf(some.slice(0, most))}${some.length > most ? "…" : ""}”`;

/** Where a word was last drawn. */
export const spanOf = (word) => spans.get(word);

/** The word that a span, or the text in it, shows. */
export const wordOf = (node) => words.get(node) ?? words.get(node?.parentNode);

/** A paragraph with a span for each word. */
export function drawWords(some) {
  const text = element("p", { dir: "auto" });
  for (const word of some) {
    const span = document.createElement("span");
    span.textContent = word.text;
    if (isDoubtful(word)) span.className = "unsure";
    spans.set(word, span);
    words.set(span, word);
    if (!word.attached && text.firstChild) text.append(" ");
    text.append(span);
  }
  return text;
}

/** The words of `box` that the browser's selection holds, wholly or in part. */
export function wordsSelectedIn(box) {
  const selection = getSelection();
  if (selection.isCollapsed || !box.contains(selection.anchorNode)) return [];
  const range = selection.getRangeAt(0);
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const first = range.startContainer.childNodes[range.startOffset] ?? range.startContainer;
  if (box.contains(first)) walker.currentNode = first;
  const found = [];
  for (let node = walker.currentNode; node && range.comparePoint(node, 0) < 1; node = walker.nextNode()) {
    const from = node === range.startContainer ? range.startOffset : 0;
    const to = node === range.endContainer ? range.endOffset : node.length;
    if (to > from && wordOf(node) && range.intersectsNode(node)) found.push(wordOf(node));
  }
  return found;
}
