// On every page but the editor's own, tell of corrections that this browser holds and the server lacks.

import { element } from "../element.js";
import { draftsUnder } from "./memory.js";

const notices = element("div", { className: "stack tight", role: "status" });

const drafts = () =>
  draftsUnder(`editor:${document.body.dataset.user}:`).filter(({ draft }) => draft.about && draft.about.address !== location.pathname);

/** An editor that is closing sends its last save, and never hears the answer. So ask again before giving the alarm. */
async function check() {
  for (const { key, draft } of drafts().filter((one) => one.draft.about.recording)) {
    const isSaved = await import("./sending.js").then(({ sendAgain }) => sendAgain(draft)).catch(() => false);
    if (!isSaved) continue;
    // An editor that is open in another tab may have kept more under this key meanwhile.
    if (JSON.parse(localStorage.getItem(key))?.keptAt === draft.keptAt) localStorage.removeItem(key);
    document.dispatchEvent(new Event("corrections:saved"));
  }
  show();
}

function show() {
  const elsewhere = drafts().map(({ draft }) => draft.about);
  const rows = [...Map.groupBy(elsewhere, ({ address }) => address)].map(([address, [{ name }]]) => {
    const discard = element("button", { type: "button", className: "small quiet" }, "Discard them");
    discard.onclick = () => confirm(`Discard your unsaved corrections to ${name}?`) && forget(address);
    return element(
      "p",
      { className: "notice warning row" },
      element("span", { className: "grow" }, `Your last corrections to ${name} are not saved yet.`),
      element("a", { href: address, className: "button small" }, "Open the editor to save them"),
      discard,
    );
  });
  notices.replaceChildren(...rows);
  if (rows.length) document.getElementById("main").prepend(notices);
  else notices.remove();
}

function forget(address) {
  for (const { key, draft } of drafts()) if (draft.about.address === address) localStorage.removeItem(key);
  show();
}

addEventListener("pageshow", ({ persisted }) => persisted && check());
addEventListener("storage", ({ newValue }) => newValue === null && show()); // saved from another tab
check();
