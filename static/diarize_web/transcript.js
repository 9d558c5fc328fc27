// The transcript beside the timeline. It follows the playhead, unless the reader has just scrolled it.
import { api } from "./api.js";
import { clock } from "./clock.js";
import { element } from "./element.js";
import { readLanes } from "./lanes.js";
import { goTo, player } from "./stage.js";
import { slotClass } from "./theme.js";

const READING_MS = 4000;
const SEEK_ERROR = 0.01; // seconds by which a browser may land short of where it was sent

const panel = document.getElementById("transcript");
const list = panel.querySelector("ol");
const source = document.getElementById("transcript-source");
const nextFlagged = document.getElementById("transcript-flagged");
let lines = [];
let current = -1;
let scrolledAt = -Infinity;

function drawLine({ start, speaker, others, text }, slots) {
  const name = element("strong", { className: "speaker" }, speaker ?? "Unknown");
  if (slots.has(speaker)) name.classList.add(slotClass(slots.get(speaker)));
  const head = element("div", { className: "row" }, name);
  if (others.length) head.append(element("span", { className: "badge warning" }, `also ${others.join(", ")}`));
  head.append(element("span", { className: "hint number" }, clock(start)));
  const item = element("li", {}, head, element("p", { dir: "auto" }, text));
  item.dataset.seek = start;
  return item;
}

async function load() {
  if (!document.getElementById("progress").dataset.words) return void (source.textContent = "The words appear here as they are heard.");
  let transcript;
  try {
    transcript = await api("GET", panel.dataset.path);
  } catch (error) {
    source.textContent = error.message;
    return;
  }
  const speakers = readLanes().find((lane) => lane.id === transcript.labels)?.speakers ?? [];
  const slots = new Map(speakers.map(({ name, slot }) => [name, slot]));
  const flagged = transcript.lines.filter((line) => line.others.length).length;
  source.textContent = speakers.length ? "" : "There are no speakers to name yet.";
  nextFlagged.textContent = `Next line with two speakers (${flagged} in all)`;
  nextFlagged.hidden = !flagged;
  panel.querySelector(".menu").hidden = !transcript.settled;
  [lines, current] = [transcript.lines, -1];
  list.replaceChildren(...lines.map((line) => drawLine(line, slots)));
  follow();
}

function follow() {
  const time = player.time + SEEK_ERROR;
  const index = lines.findLastIndex((line) => line.start <= time);
  if (index === current) return;
  list.children[current]?.removeAttribute("aria-current");
  current = index;
  const item = list.children[current];
  item?.setAttribute("aria-current", "true");
  if (performance.now() - scrolledAt > READING_MS) list.scrollTop = (item?.offsetTop ?? 0) - list.clientHeight / 3;
}

function jumpTo(line) {
  scrolledAt = -Infinity;
  if (line) goTo(line.start);
}

for (const name of ["wheel", "touchmove", "pointerdown"]) {
  list.addEventListener(name, () => (scrolledAt = performance.now()), { passive: true });
}
list.addEventListener("keydown", (event) => {
  if (event.key === " ") player.toggle();
  else if (event.key === "ArrowDown") jumpTo(lines.find((line) => line.start > player.time + SEEK_ERROR));
  else if (event.key === "ArrowUp") jumpTo(lines.findLast((line) => line.start < lines[current]?.start));
  else return;
  event.preventDefault();
});
nextFlagged.addEventListener("click", () => {
  const flagged = lines.filter((line) => line.others.length);
  jumpTo(flagged.find((line) => line.start > player.time + SEEK_ERROR) ?? flagged[0]);
});
player.addEventListener("time", follow);
document.addEventListener("lanes-changed", load);
load();
