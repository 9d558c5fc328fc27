import { drawChart } from "./chart.js";
import { element } from "./element.js";
import { readLanes } from "./lanes.js";
import { refresh, watch } from "./live.js";
import { loadSound, player, timeline } from "./stage.js";
import { slotClass } from "./theme.js";

const SEEK_SECONDS = 5;

const progress = () => document.getElementById("progress").dataset;
let lanes;
let unscored = [];

// A run's picture is fetched when its section is opened: a long meeting's has thousands of points.
const pictures = new IntersectionObserver(async (entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    pictures.unobserve(target);
    const { speakers } = lanes.find((lane) => lane.id === target.dataset.lane);
    const slotOf = (name) => speakers.find((speaker) => speaker.name === name)?.slot;
    const colourOf = ({ colour, speaker }) => colour ?? (slotOf(speaker) === undefined ? "muted" : slotClass(slotOf(speaker)));
    const figure = await fetch(target.dataset.figure).then((response) => response.json()).catch(() => null);
    if (figure) drawChart(target, figure, colourOf);
    else target.textContent = "The picture could not be loaded. Reload the page to try again.";
  }
}, { rootMargin: "200%" });

function shadeUnscored() {
  unscored.forEach((shade) => shade.remove());
  const edges = [0, ...(JSON.parse(document.getElementById("scored-spans").textContent) ?? [[0, Infinity]]).flat(), Infinity];
  unscored = [];
  for (let index = 0; index < edges.length; index += 2) {
    const [start, end] = [edges[index], edges[index + 1]].map((ms) => Math.min(ms / 1000, player.duration));
    if (end <= start) continue;
    unscored.push(element("div", { className: "timeline-unscored" }, element("span", {}, "Not scored")));
    timeline.pin(unscored.at(-1), { start, end, lane: "reference" });
  }
}

function show() {
  lanes = readLanes();
  timeline.setLanes(lanes);
  shadeUnscored();
  document.querySelectorAll("[data-figure]:empty").forEach((picture) => pictures.observe(picture));
  if (progress().playable) loadSound();
}

// The format links carry the export options.
document.getElementById("download").addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (!link) return;
  const form = link.closest("form");
  if (!form.reportValidity()) event.preventDefault();
  const options = new FormData(form);
  const overlap = link.closest("#download-clips")?.querySelector("[data-switch]").value;
  if (overlap === undefined) options.delete("min_duration");
  else if (overlap) options.set(overlap, "true");
  link.search = new URLSearchParams([...options].filter(([, value]) => value));
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -SEEK_SECONDS, ArrowRight: SEEK_SECONDS }[event.key];
  if (event.altKey || event.metaKey || !event.target.matches("body, .player button")) return;
  if (step) {
    player.seek(player.time + step);
    timeline.reveal(player.time);
  } else if (event.key === " " && event.target === document.body) player.toggle();
  else return;
  event.preventDefault();
});

show();
let shownStage = progress().stage;
watch(async () => {
  await refresh(progress().url);
  if (progress().stage === shownStage) return;
  await refresh();
  shownStage = progress().stage;
  show();
  document.dispatchEvent(new Event("lanes-changed"));
}, 300);
