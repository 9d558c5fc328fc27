// The line under the timeline: what is selected, what the last key did, and how many doubts are left.

import { clock } from "../clock.js";
import { element } from "../element.js";
import { slotClass } from "../theme.js";
import { lengthOf } from "./turns.js";

export function say(words, refused = false) {
  const message = document.getElementById("message");
  message.textContent = words;
  message.classList.toggle("refused", refused);
}

export function speakerChip(work, speaker) {
  return element("strong", { className: `speaker ${slotClass(work.slotOf(speaker))}` }, speaker);
}

export function showReadout(work, doubts) {
  const showSelection = () => document.getElementById("selection").replaceChildren(...describe(work, doubts));
  const showDoubts = () => {
    const { length } = doubts.turns;
    document.getElementById("doubts-left").textContent = `${length || "No"} doubtful turn${length === 1 ? "" : "s"}`;
  };
  work.addEventListener("select", showSelection);
  work.addEventListener("edit", ({ detail }) => say(detail));
  work.addEventListener("edit", showDoubts);
  doubts.addEventListener("change", showDoubts);
  showSelection();
  showDoubts();
}

function describe(work, doubts) {
  const { span, turn, selection, words, focus } = work;
  if (!focus)
    return [
      work.turns.length
        ? `Click a turn${work.script.paragraphs.length ? " or a word" : ""}, or press ↓ for the next turn.`
        : "No turns yet. Play, press M as someone starts, and their number as they stop.",
    ];
  const seconds = lengthOf(focus).toFixed(2);
  const times = element(
    "span",
    { className: "number" },
    `${clock(focus.start, 2)} – ${clock(focus.end, 2)} (${seconds} s)`,
  );
  if (words.length) {
    const what = words.length > 1 ? `${words.length} words` : "Word";
    return [
      element("strong", {}, what),
      times,
      element("span", { className: "hint wide-only" }, "Type to replace · Esc for turns"),
    ];
  }
  if (span) return [element("strong", {}, "Marked span"), times];
  if (selection.length > 1) return [element("strong", {}, `${selection.length} turns`), times];
  const reason = doubts.reason(turn);
  return [
    speakerChip(work, turn.speaker),
    times,
    reason && element("span", { className: "badge warning" }, `Doubtful: ${reason}`),
  ];
}
