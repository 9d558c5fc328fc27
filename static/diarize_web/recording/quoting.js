// What can be done with selected words: copy them as a quotation, or comment on them.
import { clock } from "../clock.js";
import { extent } from "../editor/turns.js";
import { player } from "../stage.js";
import { toast } from "../toast.js";
import { quoted, spanOf, textOf, wordsSelectedIn } from "../words.js";

const QUOTED_IN_COMMENT = 12; // words

function quotation(words, paragraphs) {
  const [{ start, end }, chosen] = [extent(words), new Set(words)];
  const lines = paragraphs.between(start, end).flatMap((paragraph) => {
    const own = paragraph.words.filter((word) => chosen.has(word));
    return own.length ? `${paragraph.speaker ?? "Unknown speaker"} (${clock(own[0].start)}): “${textOf(own)}”` : [];
  });
  const link = Object.assign(new URL(location), { hash: `t=${start}` });
  link.searchParams.delete("t");
  return [...lines, `${document.querySelector("h1").textContent}, ${link}`].join("\n");
}

/** By the copy event, since `navigator.clipboard` needs HTTPS. */
function copy(text) {
  const fill = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  toast(isCopied ? "Copied, with the speaker, the time and a link." : "This browser does not allow copying.", isCopied ? "info" : "error");
}

function comment(words, box) {
  const form = document.getElementById("new-comment");
  const { start, end } = extent(words);
  form.elements.text.value ||= `${quoted(words, QUOTED_IN_COMMENT)} `;
  const top = scrollY;
  document.dispatchEvent(new CustomEvent("comments:write", { detail: { start, end } }));
  // On a phone the comments are far below.
  form.addEventListener("reset", () => (box.focus({ preventScroll: true }), scrollTo({ top })), { once: true });
}

/** Tint the words that open comments are about. */
export function markComments(paragraphs) {
  for (const span of paragraphs.box.querySelectorAll(".commented")) span.classList.remove("commented");
  for (const { dataset } of document.querySelectorAll(".thread[data-end]:not([data-resolved])")) {
    const [start, end] = [Number(dataset.start), Number(dataset.end)];
    for (const word of paragraphs.between(start, end).flatMap(({ words }) => words)) {
      if (word.start >= start && word.end <= end) spanOf(word).classList.add("commented");
    }
  }
}

export function attachQuoting(panel, paragraphs) {
  const [{ box }, bar] = [paragraphs, document.getElementById("quoting")];
  let words = [];

  function offer() {
    words = wordsSelectedIn(box);
    bar.hidden = !words.length;
    if (!words.length) return;
    const [frame, last] = [panel, spanOf(words.at(-1))].map((each) => each.getBoundingClientRect());
    const left = Math.min(last.right - frame.left - bar.offsetWidth / 2, frame.width - bar.offsetWidth - 8);
    Object.assign(bar.style, { left: `${Math.max(8, left)}px`, top: `${last.bottom - frame.top}px` });
  }

  document.addEventListener("selectionchange", offer);
  bar.addEventListener("mousedown", (event) => event.preventDefault()); // which would end the selection
  bar.addEventListener("click", ({ target }) => {
    const name = target.closest("button")?.name;
    if (name === "copy") copy(quotation(words, paragraphs));
    if (name === "comment") comment(words, box);
    if (name === "play") player.playSpan(extent(words).start, extent(words).end);
  });
  bar.addEventListener("keydown", ({ key }) => key === "Escape" && (getSelection().removeAllRanges(), box.focus({ preventScroll: true })));
  box.addEventListener("keydown", (event) => {
    const word = paragraphs.wordNear(player.time);
    if (event.key !== "Enter" || event.target !== box || !word) return;
    event.preventDefault();
    if (!words.length) getSelection().selectAllChildren(spanOf(word).parentNode);
    offer();
    bar.firstElementChild.focus();
  });
  new MutationObserver(() => markComments(paragraphs)).observe(document.getElementById("comments"), { childList: true });
}
