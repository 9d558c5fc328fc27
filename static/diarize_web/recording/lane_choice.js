// Which lanes the timeline shows: those that the server opens, until the user chooses otherwise in this tab.
import { element } from "../element.js";
import { player, timeline } from "../stage.js";

const STORED = `lanes of ${location.pathname}`;

const choice = document.getElementById("lane-choice");
const chosen = JSON.parse(sessionStorage.getItem(STORED)) ?? {};
let shades = [];

const isShown = (lane) => chosen[lane.id] ?? lane.open;

function tickFor(lane, lanes) {
  const hasNamesake = lanes.some((other) => other !== lane && other.title === lane.title);
  const name = hasNamesake && lane.subtitle ? `${lane.title} (${lane.subtitle})` : lane.title;
  const tick = element("input", { type: "checkbox", checked: isShown(lane) });
  tick.addEventListener("change", () => {
    chosen[lane.id] = tick.checked;
    sessionStorage.setItem(STORED, JSON.stringify(chosen));
    timeline.setLanes(lanes.filter(isShown));
  });
  return element("label", { className: "lane-tick", title: name }, tick, element("span", {}, name));
}

function shadeUnscored() {
  shades.forEach((shade) => shade.remove());
  const edges = [0, ...(JSON.parse(document.getElementById("scored-spans").textContent) ?? [[0, Infinity]]).flat(), Infinity];
  shades = [];
  for (let index = 0; index < edges.length; index += 2) {
    const [start, end] = [edges[index], edges[index + 1]].map((ms) => Math.min(ms / 1000, player.duration));
    if (end <= start) continue;
    shades.push(element("div", { className: "timeline-unscored" }, element("span", {}, "Not scored")));
    timeline.pin(shades.at(-1), { start, end, lane: "reference" });
  }
}

export function showLanes(lanes) {
  choice.replaceChildren(element("span", {}, "Show"), ...lanes.map((lane) => tickFor(lane, lanes)));
  choice.hidden = !lanes.length;
  timeline.setLanes(lanes.filter(isShown));
  shadeUnscored();
}
