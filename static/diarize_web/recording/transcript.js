// The transcript as the body of the page: fetching it, and what a click or a key does in it.
import { answerOf } from "../api.js";
import { goTo, linkedMoment, player, timeline } from "../stage.js";
import { wordOf } from "../words.js";
import { Following } from "./following.js";
import { Paragraphs } from "./paragraphs.js";
import { attachQuoting, markComments } from "./quoting.js";

const SEEK_ERROR = 0.01; // seconds by which a browser may land short of where it was sent

const panel = document.getElementById("transcript");
const box = document.getElementById("paragraphs");
const state = document.getElementById("transcript-state");
const paragraphs = panel && new Paragraphs(box);
const following = panel && new Following(paragraphs);
let hasBeenShown = false;

function playFrom(time) {
  player.seek(time);
  timeline.reveal(time);
  player.play();
}

function onKey(event) {
  const { all } = paragraphs;
  const present = all.findLastIndex(({ start }) => start <= player.time + SEEK_ERROR);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.target !== box || event.shiftKey || event.altKey || event.metaKey || !step) return;
  event.preventDefault();
  const next = step > 0 ? all[present + 1] : all.findLast(({ start }) => start < all[present]?.start);
  if (!next) return;
  goTo(next.start);
  following.show();
}

function showLinkedMoment() {
  if (linkedMoment() !== null && !location.hash.startsWith("#comment-")) following.show();
}

function tell(message) {
  Object.assign(state, { textContent: message, hidden: !message });
}

/** `version` is that of the words on the server, and empty while there are none. */
export async function showWords(lanes, version) {
  if (!panel) return version && location.reload(); // with words, the page has another shape
  let transcript = { paragraphs: [] };
  try {
    if (version) transcript = await fetch(document.getElementById("words-address").href).then(answerOf);
  } catch (error) {
    return tell(`The words could not be loaded. ${error.status ? error.message : "Reload the page to try again."}`);
  }
  const speakers = lanes.find((lane) => lane.id === transcript.labels)?.speakers ?? [];
  const mayRename = document.getElementById("speakers").dataset.renames && speakers.length > 0;
  Object.assign(box, { lang: transcript.language ?? "", hidden: !transcript.paragraphs.length });
  box.dataset.labels = transcript.labels;
  paragraphs.set(transcript.paragraphs, new Map(speakers.map(({ name, slot }) => [name, slot])), mayRename);
  tell(version && transcript.complete && box.hidden ? "No words were heard." : "");
  following.mark();
  markComments(paragraphs);
  if (!hasBeenShown && version) showLinkedMoment();
  hasBeenShown ||= Boolean(version);
  return paragraphs.drawAll(player.time);
}

if (panel) {
  attachQuoting(panel, paragraphs);
  box.addEventListener("keydown", onKey);
  box.addEventListener("click", ({ target }) => {
    const time = target.matches("time") ? Number(target.closest("[data-start]").dataset.start) : wordOf(target)?.start;
    if (time !== undefined && getSelection().isCollapsed) playFrom(time);
  });
  addEventListener("hashchange", showLinkedMoment);
}
