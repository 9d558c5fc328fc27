// Open the editor: load the labels, put its parts together, and go back to where this person stopped.

import { beforePlotly } from "../plotly.js";
import { player, timeline } from "../stage.js";
import { toast } from "../toast.js";
import { commandTable } from "./commands.js";
import { Doubts } from "./doubts.js";
import { attachDragging } from "./dragging.js";
import { draw } from "./drawing.js";
import { Editing, NotNow, needs } from "./editing.js";
import { Guide } from "./guide.js";
import { bindKeys, keepFocusOn } from "./keys.js";
import { Listening } from "./listening.js";
import { Memory } from "./memory.js";
import { labelsOf, opening, openingWords, setup } from "./opening.js";
import { say, showReadout } from "./readout.js";
import { showSaving } from "./save-status.js";
import { Saving, handInDrafts } from "./saving.js";
import { SpeakerPanel } from "./speaker-panel.js";
import { fillHelp, fillToolbar } from "./toolbar.js";
import { wordCommands } from "./words/commands.js";
import { attachWords } from "./words/panel.js";
import { Work } from "./work.js";

const OPENING_PIXELS_A_SECOND = 28; // a short interjection is then wide enough to click

beforePlotly(Promise.all([opening, openingWords]));

const editor = document.getElementById("editor");
const about = { name: setup.name, address: location.pathname, recording: setup.isBlind ? null : setup.recording };
const memory = new Memory(setup.scope, about);
// Other labels were asked for, so work that is waiting goes into the history first, and the page then names it.
if (setup.open !== "head" && (await handInDrafts(memory, setup.recording))) {
  location.reload();
  await new Promise(() => {});
}
const opened = await opening.catch((error) => {
  say(`${error.message} Reload the page to try again.`, true);
  throw error;
});
const work = new Work(opened.turns, player.duration, {
  order: memory.place.speakers,
  silent: memory.place.silent,
  slots: setup.slots,
});
const listening = new Listening(work);
const editing = new Editing(work, listening);
const doubts = new Doubts(work);
const guide = new Guide(work);
const startedFrom = setup.open === "head" || setup.open === opened.head ? opened.run : setup.open;
const saving = new Saving(work, memory, { recording: setup.recording, head: opened.head, startedFrom });
const panel = new SpeakerPanel({ work, listening, editing, perform });
const wordMemory = new Memory(`${setup.scope}:words`, about);
const words =
  setup.words && attachWords({ work, listening, memory: wordMemory, recording: setup.recording, turnSaving: saving });
const savings = words ? [saving, words.saving] : [saving];
editing.mending = words?.mending;

function perform(action) {
  say("");
  try {
    const outcome = action();
    if (typeof outcome === "string") say(outcome);
  } catch (error) {
    if (!(error instanceof NotNow)) throw error;
    say(error.message, true);
  }
}

function bindCommands() {
  const commands = commandTable(
    { work, listening, editing, doubts, guide, panel, savings },
    words ? wordCommands(words) : {},
  );
  const run = (command, index) => perform(() => command.run(index));
  const typeOver = () => work.words.length > 0 && (words.typing.open(), true);
  bindKeys(commands, run, typeOver);
  fillHelp(document.getElementById("help-keys"), commands, (command, index) =>
    perform(() => needs(command.only?.(index) ?? true, "Select some words first.") && command.run(index)),
  );
  const showButtons = fillToolbar(document.getElementById("toolbar"), commands, run);
  work.addEventListener("select", showButtons);
  for (const source of [doubts, guide]) source.addEventListener("change", showButtons);
  keepFocusOn(editor);
  showButtons();
}

function offerGuides(choice) {
  choice.addEventListener("change", async () => {
    const [{ value, text }] = choice.selectedOptions;
    try {
      const turns = value ? (await labelsOf(value)).turns : null;
      if (choice.value === value) guide.show(text, turns);
    } catch (error) {
      toast(error.message, "error");
    }
  });
  if ([...choice.options].some(({ value }) => value && value === memory.place.guide)) {
    choice.value = memory.place.guide;
    choice.dispatchEvent(new Event("change"));
  }
}

function keepPlace(choice) {
  const { time = opened.position ?? 0, view } = memory.place;
  const linked = player.time > 0; // the address named a moment
  if (!linked) player.seek(time);
  const seconds = timeline.area.clientWidth / OPENING_PIXELS_A_SECOND;
  const start = player.time - seconds / 4;
  timeline.setView(...(view && !linked ? view : [start, start + seconds]));
  if (player.time > 0) work.select([work.turnAt(listening.now)]);
  if (time > 0 && !linked) say("Back where you stopped");

  // Labels are made of turns, so only this browser knows of a speaker who has been named and has none yet.
  const silent = () => work.silent.filter((name) => !/^S\d+$/.test(name));
  const keep = () =>
    memory.keepPlace({
      time: player.time,
      view: timeline.view,
      speakers: work.speakers,
      silent: silent(),
      guide: choice?.value,
    });
  addEventListener("pagehide", keep);
  saving.addEventListener("state", () => saving.state === "saved" && keep());
}

draw(work, doubts, guide);
attachDragging(work, listening, editing);
showReadout(work, doubts);
showSaving(savings, listening);
bindCommands();
const guideChoice = document.getElementById("guide");
if (guideChoice) offerGuides(guideChoice);
keepPlace(guideChoice);

// From the first edit on, a reload must open the work, and not what it started from.
work.addEventListener("edit", () => history.replaceState(null, "", location.pathname), { once: true });
const draft = setup.open === "head" && memory.adoptDraft();
if (draft) saving.resume(draft);

if (words) words.saving.open(await openingWords, opened.turns);

// Second opinions come after the page is usable, and it does without any that can't be had.
const opinions = await Promise.allSettled(setup.otherRuns.map(labelsOf));
doubts.consult(opinions.filter(({ value }) => value).map(({ value }) => value.turns));
editor.dataset.ready = "";
