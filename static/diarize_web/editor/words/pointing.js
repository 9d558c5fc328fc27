// Selecting words by mouse and touch, which is the browser's own selecting of text.

import { wordOf, wordsSelectedIn } from "../../words.js";

export function attachPointing({ work, view, mending, typing }) {
  const { box } = view;

  const wordsInRange = () => (typing.isOpen ? [] : wordsSelectedIn(box));
  const areOthers = (words) => words.length && (words[0] !== work.words[0] || words.at(-1) !== work.words.at(-1));

  function takeRange() {
    const words = wordsInRange();
    if (areOthers(words)) mending.select(words[0], words.at(-1));
    return words.length > 0;
  }

  document.addEventListener("selectionchange", takeRange);
  box.addEventListener("mousedown", (event) => event.shiftKey && !typing.isOpen && event.preventDefault());
  box.addEventListener("click", ({ target, shiftKey }) => {
    if (typing.isOpen || (!shiftKey && takeRange())) return;
    const named = target.closest(".who")?.nextElementSibling;
    const word = wordOf(target);
    if (named) mending.select(wordOf(named.firstElementChild), wordOf(named.lastElementChild));
    else if (word && shiftKey) mending.extendTo(word);
    else if (word) mending.select(word);
  });
  box.addEventListener("dblclick", ({ target }) => wordOf(target) && typing.open());
  // Once keys or an edit have changed the selected words, the browser's selection is of others.
  work.addEventListener("select", () => {
    if (areOthers(wordsInRange())) getSelection().removeAllRanges();
  });
}
