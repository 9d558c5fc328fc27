// The page's one player and timeline, for every module that draws on them or listens to them.
import { Player } from "./player.js";
import { Timeline } from "./timeline.js";
import { attachPointer } from "./timeline_pointer.js";

const PEAKS_PER_SECOND = 50;

const root = document.querySelector(".stage");
const { durationMs, playable, audio, peaks } = root.dataset;

export const player = new Player(root.querySelector(".player"), durationMs / 1000);
export const timeline = new Timeline(root, player);

/** The moment that the page's address leads to, if any. */
export function linkedMoment() {
  const time = parseFloat(new URLSearchParams(location.hash.slice(1)).get("t") ?? new URLSearchParams(location.search).get("t"));
  return Number.isFinite(time) ? time : null;
}

/** Show a moment closely enough to see its turns, with the playhead on it. */
export function goTo(time) {
  const [from, to] = timeline.view;
  if (to - from > 300) timeline.setView(time - 30, time + 90);
  player.seek(time);
  timeline.reveal(time);
}

/** Once the server has prepared the recording. */
export async function loadSound() {
  if (player.loaded) return;
  player.load(audio);
  const levels = await fetch(peaks).then((response) => response.ok && response.arrayBuffer()).catch(() => null);
  if (levels) timeline.setPeaks(new Uint8Array(levels), PEAKS_PER_SECOND);
}

const goToLinkedMoment = () => linkedMoment() === null || goTo(linkedMoment());

attachPointer(root, timeline, player);
timeline.setLanes([]);
for (const button of root.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => timeline.zoom(Number(button.dataset.zoom)));
}
document.addEventListener("click", ({ target }) => {
  const time = target.closest("[data-seek]")?.dataset.seek;
  if (time === undefined) return;
  goTo(Number(time));
  player.play();
});
addEventListener("hashchange", goToLinkedMoment);
if (playable) loadSound();
goToLinkedMoment();
