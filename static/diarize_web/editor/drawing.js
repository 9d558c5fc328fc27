// Draw the work on the timeline: its lane and the guide's, and over them the selection, the mark, doubts and splits.

import { element } from "../element.js";
import { timeline } from "../stage.js";
import { lengthOf, overlaps } from "./turns.js";

export const LANE = "work";
export const GUIDE_LANE = "guide";
const NARROWEST_MARK_PIXELS = 3;

/** Where the timeline is to pin a turn, or across all rows, a span. */
export function placeOf({ start, end, speaker }) {
  return { start, end, ...(speaker !== undefined && { lane: LANE, speaker }) };
}

export function draw(work, doubts, guide) {
  const [doubtful, splits, marked, selected] = ["doubtful", "split", "timeline-span", "selected"].map(pinPool);
  let guideLanes = [];
  let drawn;

  function drawLanes() {
    drawn = work.turns;
    const speakers = work.speakers.map((name) => ({ name, slot: work.slotOf(name) }));
    const rowHeight = speakers.length > 7 ? 22 : 30;
    timeline.setLanes([{ id: LANE, title: "Your labels", turns: work.turns, speakers, rowHeight }, ...guideLanes]);
  }

  function drawGuide() {
    const speakers = guide.speakers.map(([name, ours]) => ({ name, slot: work.slotOf(ours) }));
    const subtitle = "D: next difference · T: take these labels";
    guideLanes = guide.turns ? [{ id: GUIDE_LANE, title: guide.title, subtitle, turns: guide.turns, speakers }] : [];
    drawLanes();
  }

  function drawSelection() {
    const view = inView();
    selected(work.span ? [] : work.selection.filter((turn) => overlaps(turn, view)));
    marked(work.span || work.words.length ? [work.focus] : []);
  }

  function drawMarks() {
    const view = inView();
    const narrowest = NARROWEST_MARK_PIXELS * timeline.secondsPerPixel;
    const turns = work.turns.filter((turn) => overlaps(turn, view) && lengthOf(turn) >= narrowest);
    const ends = new Set(turns.map((turn) => `${turn.end} ${turn.speaker}`));
    doubtful(turns.filter((turn) => doubts.reason(turn)));
    splits(turns.filter((turn) => ends.has(`${turn.start} ${turn.speaker}`)));
    drawSelection();
  }

  work.addEventListener("speakers", drawLanes);
  work.addEventListener("edit", () => work.turns !== drawn && drawLanes());
  work.addEventListener("select", drawSelection);
  guide.addEventListener("change", drawGuide);
  doubts.addEventListener("change", drawMarks);
  timeline.addEventListener("view", drawMarks);
  drawLanes();
}

function inView() {
  const [start, end] = timeline.view;
  return { start, end };
}

/** A function that pins an element of this class over each of some spans, reusing those of its last call. */
function pinPool(className) {
  const pins = [];
  return (spans) => {
    for (const spare of pins.splice(spans.length)) spare.remove();
    spans.forEach((span, index) => timeline.pin((pins[index] ??= element("div", { className })), placeOf(span)));
  };
}
