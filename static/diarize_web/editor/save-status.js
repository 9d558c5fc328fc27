// Show whether the work is saved, ask what to do after a collision, and save before leaving.

import { clock } from "../clock.js";
import { element } from "../element.js";

const WORDS = {
  saved: "Saved",
  unsaved: "Saving…",
  offline: "Not saved: no connection",
  "signed-out": "Not saved: signed out",
  refused: "Not saved",
  collision: "Not saved",
};

/** `savings` are the turns' and, if there are any, the words'. The page shows the one that is worse off. */
export function showSaving(savings, listening) {
  const [saving] = savings;
  const rank = ({ state }) => Object.keys(WORDS).indexOf(state);
  const notices = document.getElementById("notices");
  const reopen = document.getElementById("show-notice");
  const fold = (folded) => {
    notices.classList.toggle("folded", folded);
    reopen.hidden = !folded;
  };
  const settle = (choice) => saving.settle(choice);
  saving.addEventListener("clash", ({ detail }) => showClashes(detail, listening));
  const choices = {
    mine: settle,
    theirs: settle,
    both: settle,
    retry: () => savings.forEach((each) => each.save()),
    later: () => fold(true),
    dismiss: (_, button) => (button.closest(".notice").hidden = true),
  };
  notices.addEventListener("click", ({ target }) => {
    const { choice } = target.dataset;
    if (!choice) return;
    document.getElementById("editor").focus({ preventScroll: true });
    choices[choice](choice, target);
  });
  reopen.addEventListener("click", () => {
    fold(false);
    notices.querySelector("[data-notice]:not([hidden]) :is(a, button)")?.focus();
  });
  let shown;
  const show = () => {
    const [worst] = savings.toSorted((a, b) => rank(b) - rank(a));
    const state = worst.settlesItself ? "unsaved" : worst.state;
    if (state !== shown) fold(false);
    shown = state;
    render(
      state,
      worst,
      savings.some((each) => each.hasSaved),
    );
  };
  for (const each of savings) each.addEventListener("state", show);
  saveBeforeLeaving(savings);
}

function render(state, { problem, drafted }, hasSaved) {
  const status = document.getElementById("save-state");
  status.dataset.state = state;
  status.textContent = state === "saved" && !hasSaved ? "No changes" : WORDS[state];
  for (const notice of document.querySelectorAll("[data-notice]")) notice.hidden = notice.dataset.notice !== state;
  for (const promise of document.querySelectorAll("[data-drafted]"))
    promise.hidden = promise.dataset.drafted !== String(drafted);
  if (state === "refused") document.getElementById("refusal").textContent = problem.message;
  if (state === "collision") {
    const { author, created_at: savedAt, summary } = problem.body.head;
    const time = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    document.getElementById("collision").textContent = `${author} saved on ${time}, while you were editing.`;
    document.getElementById("collision-summary").textContent = `Their last save: ${summary}.`;
  }
}

function showClashes(clashes, listening) {
  const buttons = clashes.map(({ kind, start, end, before, after }) => {
    const onclick = () => {
      listening.reveal({ start, end });
      listening.play({ start, end });
    };
    const words = kind === "renamed" ? `${before[0].speaker}, whom you called ${after[0].speaker}` : clock(start);
    return element("button", { type: "button", onclick }, words);
  });
  document.getElementById("clash-list").replaceChildren(...buttons);
  document.getElementById("clashes").hidden = !buttons.length;
}

function saveBeforeLeaving(savings) {
  const [saving] = savings;
  const isUnsaved = () => savings.some((each) => each.unsaved);
  addEventListener("beforeunload", (event) => {
    if (isUnsaved()) event.preventDefault();
  });
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([target], [href^='#'])");
    if (!link || !isUnsaved() || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    event.preventDefault();
    await Promise.all(savings.map((each) => each.save()));
    location.assign(link.href);
  });
  // Finishing a blind pass must never leave the last edits out. site.js has already asked, and may have been told no.
  document.addEventListener("submit", async (event) => {
    if (event.defaultPrevented || !event.target.matches("[data-after-saving]")) return;
    event.preventDefault();
    await saving.saveNow();
    if (!saving.unsaved) event.target.submit();
  });
}
