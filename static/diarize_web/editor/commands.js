// Everything that the editor can do, with its keys. The toolbar and the `?` help are made from this table.

import { player, timeline } from "../stage.js";
import { needs } from "./editing.js";
import { sign } from "./keys.js";
import { lengthOf } from "./turns.js";

const DIGITS = [..."123456789"];
const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];
const CHANNELS = ["both", "left", "right"];
const NUDGE = 0.05;
const LEAD_IN = 1;

const shifted = (keys) => keys.map((key) => `Shift+${key}`);

/**
 * A command has `keys`, `help`, and `run`, which is told the index of the key and may return words to show.
 * With `repeats` it goes on while the key is held, and with `only` its keys are its own only while that is true.
 * `button` is its name in the toolbar, when to show it there and, if not its first key, the keys to show on it.
 *
 * `wordGroups` are the commands for words, if there are any.
 */
export function commandTable({ work, listening, editing, doubts, guide, panel, savings }, wordGroups) {
  const onTurn = () => Boolean(work.turn) && !work.span;
  const onSpan = () => Boolean(work.span);
  const onNothing = () => !work.focus;
  const neighbour = (index) => needs(listening.neighbour(sign(index)), `No turn ${index ? "after" : "before"} this.`);

  function visitDoubt(direction) {
    const { turns } = doubts;
    const turn = needs(
      listening.neighbour(direction, turns) ?? turns.at(direction > 0 ? 0 : -1),
      "No doubtful turn is left.",
    );
    listening.visit(turn, doubts.span(turn));
  }

  const groups = {
    Listen: [
      { keys: ["Space"], help: "Play or pause", run: () => listening.toggle() },
      {
        keys: ["R"],
        help: "Replay this turn",
        button: ["Play", () => onTurn() || onSpan()],
        run: () => listening.play(work.focus ?? editing.turn),
      },
      {
        keys: ["Shift+R"],
        help: "Replay with a second around it",
        run() {
          const { start, end } = work.focus ?? editing.turn;
          listening.play({ start: start - LEAD_IN, end: end + LEAD_IN });
        },
      },
      {
        keys: ["ArrowDown", "ArrowUp"],
        help: "Next or previous turn",
        button: ["Next turn", () => onNothing() || onTurn()],
        repeats: true,
        run: (index) => listening.visit(neighbour(1 - index)),
      },
      {
        keys: ["V", "Shift+V"],
        help: "This speaker's next or previous turn",
        repeats: true,
        run: (index) => listening.visit(editing.sameSpeakersTurn(-sign(index))),
      },
      {
        keys: ["N", "Shift+N"],
        help: "Next or previous doubtful turn",
        button: ["Next doubtful turn", () => (onNothing() || onTurn()) && doubts.turns.length > 0],
        run: (index) => visitDoubt(-sign(index)),
      },
      {
        keys: ["<", ">"],
        help: "Slower or faster",
        run(index) {
          const speed = index
            ? SPEEDS.find((rate) => rate > player.rate)
            : SPEEDS.findLast((rate) => rate < player.rate);
          player.rate = speed ?? player.rate;
          return `Speed ${player.rate}×`;
        },
      },
      {
        keys: ["L"],
        help: "Listen to the left, the right or both",
        run() {
          needs(!document.querySelector(".one-signal"), "This recording has one channel.");
          player.channel = CHANNELS[(CHANNELS.indexOf(player.channel) + 1) % CHANNELS.length];
          return `Listening to ${player.channel === "both" ? "both channels" : `the ${player.channel} channel`}`;
        },
      },
    ],
    "Move and select": [
      {
        keys: ["ArrowLeft", "ArrowRight"],
        help: "Playhead by a second",
        repeats: true,
        run: (index) => listening.step(sign(index)),
      },
      {
        keys: [",", "."],
        help: "Playhead by a tenth",
        repeats: true,
        run: (index) => listening.step(sign(index) * 0.1),
      },
      {
        keys: ["PageUp", "PageDown"],
        help: "Playhead by a screenful",
        repeats: true,
        run: (index) => listening.step(sign(index) * (timeline.view[1] - timeline.view[0]) * 0.9),
      },
      {
        keys: ["Home", "End"],
        help: "Playhead to this turn's start or end",
        run: (index) => listening.seek((work.focus ?? { start: 0, end: work.duration })[index ? "end" : "start"]),
      },
      {
        keys: shifted(["ArrowUp", "ArrowDown"]),
        help: "Select the previous or next turn too",
        repeats: true,
        run(index) {
          const turn = neighbour(index);
          work.select([...work.selection, turn]);
          listening.reveal(turn);
        },
      },
      {
        keys: ["M"],
        help: "Start marking a span at the playhead, or stop",
        button: ["Mark from here", onNothing],
        run: () => listening.mark(),
      },
      {
        keys: ["Escape"],
        help: "Leave a control; else drop the words or the mark, then the turn",
        run() {
          const editor = document.getElementById("editor");
          const [word] = work.words;
          const rest = word ? [work.turnAt(word.start, work.script.locate(word).paragraph.speaker)] : work.selection;
          if (document.activeElement.matches("body, #editor, #words")) work.select(word || work.span ? rest : []);
          editor.focus({ preventScroll: true });
        },
      },
      {
        keys: ["-", "+", "="],
        help: "Zoom out or in",
        repeats: true,
        run: (index) => timeline.zoom(index ? 1.6 : 1 / 1.6),
      },
      {
        keys: ["Z", "Shift+Z"],
        help: "Zoom to this turn, or to the whole recording",
        run(index) {
          const span = index ? { start: 0, end: work.duration } : (work.focus ?? editing.turn);
          const margin = index ? 0 : Math.max(LEAD_IN, lengthOf(span) / 4);
          timeline.setView(span.start - margin, span.end + margin);
        },
      },
    ],
    Speakers: [
      {
        keys: DIGITS,
        help: "Give the selected turns, words or span to that speaker",
        run: (index) => editing.give(editing.speakerAt(index)),
      },
      {
        keys: ["0"],
        help: "Give it to a new speaker",
        run: () => editing.give(editing.speakerAt(work.speakers.length)),
      },
      {
        keys: ["G", "Ctrl+G"],
        help: "Give it to a speaker by name",
        button: ["Change speaker", () => !onNothing() && !listening.held, "1–9"],
        run: () => panel.askToGive(),
      },
      {
        keys: shifted(DIGITS),
        help: "Add a turn on top, over the marked span or at the playhead",
        run: (index) => editing.add(editing.speakerAt(index)),
      },
      {
        keys: ["A"],
        help: "Add a turn for a speaker by name",
        button: ["Add a speaker on top", onSpan],
        run: () => panel.askToAdd(),
      },
      {
        keys: ["H"],
        help: "Hear a sample of this speaker; again for another",
        run: () => panel.hear(editing.speaker),
      },
      { keys: ["F2", "E"], help: "Rename this speaker", run: () => panel.askToRename(editing.speaker) },
      { keys: ["Shift+G"], help: "Merge this speaker into another", run: () => panel.askToMerge(editing.speaker) },
    ],
    Turns: [
      {
        keys: ["S"],
        help: "Split at the playhead",
        button: ["Split here", () => onTurn() && work.selection.length === 1],
        run: () => editing.split(),
      },
      {
        keys: ["J", "Shift+J"],
        help: "Join the selected turns, or with the speaker's next or previous",
        button: ["Join them", () => onTurn() && work.selection.length > 1],
        run: (index) => editing.join(-sign(index)),
      },
      {
        keys: ["X", "Delete", "Backspace"],
        help: "Delete this turn, or clear the marked span",
        button: ["Delete", () => onTurn() || onSpan()],
        run: () => editing.delete(),
      },
      {
        keys: ["C"],
        help: "Confirm this turn and go to the next doubtful one",
        button: ["It's right", () => onTurn() && work.selection.some((turn) => doubts.reason(turn))],
        run() {
          if (doubts.reason(editing.turn) || work.selection.length > 1) editing.confirm();
          visitDoubt(1);
        },
      },
    ],
    Boundaries: [
      {
        keys: ["[", "]"],
        help: "Start or end at the playhead",
        run: (index) => editing.boundaryToPlayhead(index ? "end" : "start", false),
      },
      {
        keys: ["Q", "W"],
        help: `Nudge the start by ${NUDGE} s`,
        repeats: true,
        run: (index) => editing.nudge("start", sign(index) * NUDGE, false),
      },
      {
        keys: ["O", "P"],
        help: `Nudge the end by ${NUDGE} s`,
        repeats: true,
        run: (index) => editing.nudge("end", sign(index) * NUDGE, false),
      },
      {
        keys: ["{", "}"],
        help: "As [ and ], moving the turn that touches it too",
        run: (index) => editing.boundaryToPlayhead(index ? "end" : "start", true),
      },
      {
        keys: shifted([..."QWOP"]),
        help: "As Q, W, O and P, moving the turn that touches it too",
        repeats: true,
        run: (index) => editing.nudge(index < 2 ? "start" : "end", sign(index) * NUDGE, true),
      },
    ],
    Compare: [
      {
        keys: ["D", "Shift+D"],
        help: "Mark and play the next or previous difference from the labels shown below",
        button: ["Next difference", () => guide.turns && !work.words.length],
        run(index) {
          const span = guide.difference(-sign(index), work.span ?? { start: listening.now, end: listening.now });
          work.select([], span);
          listening.reveal(span);
          listening.play(span);
        },
      },
      {
        keys: ["T"],
        help: "Take those labels for the marked span or this turn",
        button: ["Use the labels below", () => guide.turns && (onTurn() || onSpan())],
        run: () => guide.take(work.focus ?? editing.turn),
      },
    ],
    Work: [
      {
        keys: ["Ctrl+Z", "U"],
        help: "Undo",
        button: ["Undo", () => work.canUndo],
        repeats: true,
        run: () => needs(work.canUndo, "Nothing to undo. Earlier versions are under History.") && work.undo(),
      },
      {
        keys: ["Ctrl+Y", "Y", "Ctrl+Shift+Z"],
        help: "Redo",
        button: ["Redo", () => work.canRedo],
        repeats: true,
        run: () => needs(work.canRedo, "Nothing to redo.") && work.redo(),
      },
      {
        keys: ["Ctrl+S"],
        help: "Save now, or go to the notice that says why not",
        whileTyping: true,
        run() {
          if (savings.some(({ problem }) => problem)) document.getElementById("show-notice").click();
          for (const saving of savings) saving.saveNow();
        },
      },
      {
        keys: ["K"],
        help: "Comment on this moment, or on the marked span",
        run() {
          needs(document.getElementById("comments"), "A blind pass has no comments.");
          const detail = work.span || work.words.length ? { start: work.focus.start, end: work.focus.end } : null;
          document.dispatchEvent(new CustomEvent("comments:write", { detail }));
        },
      },
      { keys: ["?"], help: "Show these keys", run: () => document.getElementById("help").showModal() },
    ],
  };
  return Object.entries({ ...wordGroups, ...groups }).flatMap(([group, commands]) =>
    commands.map((command) => ({ group, ...command })),
  );
}
