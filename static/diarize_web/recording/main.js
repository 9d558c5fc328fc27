// The recording's page, kept up to date while its jobs run.
import { readLanes } from "../lanes.js";
import { redraw, refresh, watch } from "../live.js";
import { beforePlotly } from "../plotly.js";
import { loadSound, player, timeline } from "../stage.js";
import "./download.js";
import { showLanes } from "./lane_choice.js";
import { attachNaming } from "./naming.js";
import { showPictures } from "./pictures.js";
import { showWords } from "./transcript.js";

const SEEK_SECONDS = 5;

const progress = () => document.getElementById("progress").dataset;
let lanes, shownStage;

function show() {
  shownStage = progress().stage;
  lanes = readLanes();
  showLanes(lanes);
  showPictures(lanes);
  if (progress().playable) loadSound();
  return showWords(lanes, progress().words);
}

/** The forms say which revision their sender has seen. A colleague's that was drawn meanwhile does not count. */
function showPage(page, { isOwnChange }) {
  redraw(page);
  if (isOwnChange) for (const seen of document.getElementsByName("head")) seen.value = page.querySelector("[name=head]").value;
  show();
}

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -SEEK_SECONDS, ArrowRight: SEEK_SECONDS }[event.key];
  if (event.altKey || event.metaKey || event.shiftKey || !event.target.matches("body, #paragraphs, .player button")) return;
  if (step) {
    player.seek(player.time + step);
    timeline.reveal(player.time);
  } else if (event.key === " " && !event.target.matches("button")) player.toggle();
  else return;
  event.preventDefault();
});

attachNaming(() => lanes, showPage);
beforePlotly(show());
watch(async () => {
  await refresh(progress().url);
  if (progress().stage === shownStage) return;
  await refresh();
  await show();
}, 300);
