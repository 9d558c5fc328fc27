// The transcript as the body of the page: fetching it, and what a click or a key does in it.
import { answerOf } from "../api.js";
import { goTo, linkedMoment, player, timeline } from "../stage.js";
import { wordFrom, wordOf } from "../words.js";
import { Following } from "./following.js";
import { Paragraphs, SEEK_ERROR } from "./paragraphs.js";
import { attachQuoting, markComments } from "./quoting.js";

const panel = document.getElementById("transcript");
const box = document.getElementById("paragraphs");
const state = document.getElementById("transcript-state");
const paragraphs = panel && new Paragraphs(box);
const following = panel && new Following(paragraphs);
let hasBeenShown = false;

const isFromCaption = ({ origin }) => Number.isInteger(origin.at(-1));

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

async function showLinkedMoment() {
  if (linkedMoment() !== null) await following.show();
  document.querySelector(".thread:target")?.scrollIntoView({ block: "nearest" });
}

function tell(message) {
  Object.assign(state, { textContent: message, hidden: !message });
}

/** A caption goes whole to one speaker, so its paragraph names whoever talks during it and has no words of their own. */
function withOthers(rows, lines) {
  const during = (line) => (row) => row.start < line.end && row.end > line.start;
  const others = new Map();
  for (const line of lines.filter((one) => one.others.length)) {
    const near = rows.filter(during(line));
    const own = near.find((row) => row.speaker === line.speaker);
    const wordless = line.others.filter((name) => !near.some((row) => row.speaker === name));
    if (wordless.length) others.set(own, [...new Set([...(others.get(own) ?? []), ...wordless])]);
  }
  return rows.map((row) => ({ ...row, also: others.get(row) }));
}

function draw(rows, speakers) {
  const mayRename = document.getElementById("speakers").dataset.renames;
  paragraphs.set(rows, new Map(speakers.map(({ name, slot }) => [name, slot])), mayRename);
  following.mark();
  markComments(paragraphs);
  if (!hasBeenShown && rows.length) showLinkedMoment();
  hasBeenShown ||= rows.length > 0;
  return paragraphs.drawAll(player.time);
}

/** `version` is that of the words on the server, and empty while there are none. */
export async function showWords(lanes, version) {
  if (!panel) return void (version && location.reload()); // with words, the page has another shape
  const href = document.getElementById("drawn").dataset.wordsUrl;
  try {
    const { paragraphs: rows = [], labels, language, complete, settled } = version ? await fetch(href).then(answerOf) : {};
    const speakers = lanes.find((lane) => lane.id === labels)?.speakers ?? [];
    Object.assign(box, { lang: language ?? "", hidden: !rows.length });
    box.dataset.labels = labels;
    if (rows.length) tell(settled || speakers.length ? "" : "The speakers' names appear here once they have been found.");
    else tell(complete ? "No words were heard." : "");
    await draw(rows, speakers);
    if (!rows.some(({ words }) => isFromCaption(wordFrom(words[0])))) return;
    const { lines } = await fetch(href.replace("/words?", "?")).then(answerOf);
    await draw(withOthers(rows, lines), speakers);
  } catch (error) {
    tell(`The words could not be loaded. ${error.status ? error.message : "Reload the page to try again."}`);
  }
}

if (panel) {
  attachQuoting(panel, paragraphs);
  box.addEventListener("keydown", onKey);
  box.addEventListener("click", ({ target }) => {
    const time = target.matches("time") ? Number(target.closest("[data-start]").dataset.start) : wordOf(target)?.start;
    if (time !== undefined && getSelection().isCollapsed) playFrom(time);
  });
  addEventListener("hashchange", () => location.hash.startsWith("#t=") && following.show());
}
