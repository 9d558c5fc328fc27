// The transcript's part of the editor: put its pieces together, and tell what there is to know about the words.

import { clock } from "../../clock.js";
import { element } from "../../element.js";
import { isDoubtful, quoted } from "../../words.js";
import { Finding } from "./finding.js";
import { Mending } from "./mending.js";
import { attachPointing } from "./pointing.js";
import { WordSaving } from "./saving.js";
import { Typing } from "./typing.js";
import { TranscriptView } from "./view.js";

const LEAST_HEIGHT = 200;
const MARGIN = 16;

export function attachWords({ work, listening, memory, recording, turnSaving }) {
  const view = new TranscriptView(work);
  const mending = new Mending(work, listening);
  const typing = new Typing({ work, view, mending, listening });
  const finding = new Finding({ work, view, mending });
  const saving = new WordSaving({ work, memory, recording, turnSaving, typing });
  attachPointing({ work, view, mending, typing });
  document.getElementById("open-finding").addEventListener("click", () => finding.open());
  saving.addEventListener("load", ({ detail }) => {
    view.box.lang = detail.language ?? "";
    document.getElementById("words-coming").hidden = detail.complete;
    document.getElementById("editor").classList.add("has-words");
  });
  listClashes(saving, mending);
  fillWindow(view.box);
  return { work, view, mending, typing, finding, saving, counts: countDoubts(work.script) };
}

function countDoubts(script) {
  const counts = { doubtful: 0 };
  const known = new WeakMap();
  const inParagraph = (one) => known.get(one) ?? known.set(one, one.words.filter(isDoubtful).length).get(one);
  script.addEventListener("change", () => {
    const count = (counts.doubtful = script.paragraphs.reduce((sum, paragraph) => sum + inParagraph(paragraph), 0));
    document.getElementById("doubtful-words").textContent = `${count || "No"} doubtful word${count === 1 ? "" : "s"}`;
  });
  return counts;
}

function listClashes(saving, mending) {
  const [notice, list] = ["word-clashes", "word-clash-list"].map((id) => document.getElementById(id));
  const buttons = new Map(); // by time, so that a word that clashed at each letter is listed once
  saving.addEventListener("clash", ({ detail }) => {
    if (notice.hidden) buttons.clear();
    for (const { before, after } of detail) {
      const [{ start }] = before;
      const onclick = () => mending.select(mending.script.wordAt(start));
      const words = `${clock(start)} ${after.length ? quoted(after) : `deleting ${quoted(before)}`}`;
      buttons.set(start, element("button", { type: "button", onclick }, words));
    }
    list.replaceChildren(...buttons.values());
    notice.hidden = false;
  });
}

/** The transcript takes the rest of the window, so that it and the timeline are both in sight. */
function fillWindow(box) {
  const [desk, tools] = document.querySelectorAll(".desk, .tools");
  const fit = () => {
    const [{ top }, card] = [box, box.parentNode].map((each) => each.getBoundingClientRect());
    const fromDesk = desk.offsetHeight + MARGIN + top - card.top; // once the head is scrolled away
    const rooms = [top + scrollY, fromDesk].map((above) => innerHeight - above - MARGIN);
    desk.style.setProperty("--above-tools", `${desk.offsetHeight - tools.offsetHeight}px`);
    box.style.height = `${rooms.find((room) => room >= LEAST_HEIGHT) ?? Math.max(LEAST_HEIGHT, innerHeight / 2)}px`;
  };
  const watcher = new ResizeObserver(() => requestAnimationFrame(fit));
  for (const above of document.querySelectorAll(".desk, #finding, .transcript-head")) watcher.observe(above);
  addEventListener("resize", fit);
}
