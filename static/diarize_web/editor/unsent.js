// On every page but the editor's own, tell of corrections that this browser holds and the server lacks.

import { element } from "../element.js";
import { draftsUnder } from "./memory.js";

const notices = element("div", { className: "stack tight", role: "status" });

function show() {
  const abouts = draftsUnder(`editor:${document.body.dataset.user}:`).map(({ draft }) => draft.about);
  const elsewhere = abouts.filter((about) => about && about.address !== location.pathname);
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
  for (const { key, draft } of draftsUnder(`editor:${document.body.dataset.user}:`)) {
    if (draft.about?.address === address) localStorage.removeItem(key);
  }
  show();
}

addEventListener("pageshow", show);
addEventListener("storage", ({ newValue }) => newValue === null && show()); // saved from another tab
show();
