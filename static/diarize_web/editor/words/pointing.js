// Selecting words by mouse and touch, which is the browser's own selecting of text.

export function attachPointing({ work, view, mending, typing }) {
  const { box } = view;

  function wordsInRange() {
    const selection = getSelection();
    if (selection.isCollapsed || typing.isOpen || !box.contains(selection.anchorNode)) return [];
    const range = selection.getRangeAt(0);
    const isMerelyTouched = ({ firstChild: text }) =>
      (text === range.startContainer && range.startOffset === text.length) || (text === range.endContainer && !range.endOffset);
    const spans = [...box.querySelectorAll("p > span")].filter((span) => range.intersectsNode(span) && !isMerelyTouched(span));
    return spans.map((span) => view.wordOf(span));
  }

  function takeRange() {
    const words = wordsInRange();
    if (words.length && (words[0] !== work.words[0] || words.at(-1) !== work.words.at(-1))) mending.select(words[0], words.at(-1));
    return words.length > 0;
  }

  document.addEventListener("selectionchange", takeRange);
  box.addEventListener("mousedown", (event) => event.shiftKey && !typing.isOpen && event.preventDefault());
  box.addEventListener("click", ({ target, shiftKey }) => {
    if (typing.isOpen || (!shiftKey && takeRange())) return;
    const named = target.closest(".who")?.nextElementSibling;
    const word = view.wordOf(target);
    if (named) mending.select(view.wordOf(named.firstElementChild), view.wordOf(named.lastElementChild));
    else if (word && shiftKey) mending.extendTo(word);
    else if (word) mending.select(word);
  });
  box.addEventListener("dblclick", ({ target }) => view.wordOf(target) && typing.open());
  // Once keys or an edit have changed the selected words, the browser's selection is of others.
  work.addEventListener("select", () => {
    const words = wordsInRange();
    if (words.length && (words[0] !== work.words[0] || words.at(-1) !== work.words.at(-1))) getSelection().removeAllRanges();
  });
}
