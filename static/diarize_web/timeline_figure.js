// The timeline as Plotly traces. The y axis is in pixels from the top, so that HTML can be laid over it exactly.
// Only what is in view is drawn, and no finer than the screen shows: the cost doesn't grow with the recording.
import { clock } from "./clock.js";
import { plainLayout, slotClass, token } from "./theme.js";

export const AXIS_HEIGHT = 22;
const WAVE_HEIGHT = 52;
const TITLE_HEIGHT = 26;
const LANE_GAP = 6;
const COLUMN_WIDTH = 5;
const TICK_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];

// Each kind of error has its own part of the row, as well as its colour.
export const ERRORS = {
  missed: { words: "Missed speech", colour: "missed", part: [0.1, 0.45] },
  false_alarm: { words: "False alarm", colour: "muted", part: [0.55, 0.9] },
  confusion: { words: "Wrong speaker", colour: "bad", part: [0.1, 0.9] },
};

/** Where each lane, and each of its speakers' rows, lies. */
export function arrange(lanes) {
  let y = AXIS_HEIGHT + WAVE_HEIGHT;
  const boxes = lanes.map((lane) => {
    const top = y;
    const height = lane.rowHeight ?? (lane.speakers.length > 5 ? 15 : 18);
    const turns = Map.groupBy(lane.turns, (turn) => turn.speaker);
    const rows = lane.speakers.map((speaker) => ({ ...speaker, spans: turns.get(speaker.name) ?? [] }));
    if (lane.errors) rows.push({ name: null, spans: lane.errors, kinds: Map.groupBy(lane.errors, (error) => error.kind) });
    rows.forEach((row, index) => Object.assign(row, { top: top + TITLE_HEIGHT + index * height, height }));
    y += TITLE_HEIGHT + rows.length * height + LANE_GAP;
    return { lane, top, height: y - top, rows };
  });
  return { boxes, height: y };
}

/** A row's bars, as [start, end, share of the row's height]: a bar a span, unless there are too many to tell apart. */
function barsOf(spans, [from, to], pixel) {
  const inView = spans.filter(({ start, end }) => end >= from && start <= to);
  const column = COLUMN_WIDTH * pixel;
  if (inView.length > (to - from) / column) return columnsOf(inView, from, to, column);
  const bars = [];
  for (const { start, end } of inView) {
    const [last, stop] = [bars.at(-1), Math.min(Math.max(end, start + pixel), to)];
    if (last && start < last[1]) last[1] = Math.max(last[1], stop); // where an outline overlaps itself, it has a hole
    else bars.push([Math.max(start, from), stop, 1]);
  }
  return bars;
}

/** Columns whose height grows with the share of their time that the spans cover. */
function columnsOf(spans, from, to, column) {
  const covered = new Map();
  for (const { start, end } of spans) {
    for (let index = Math.floor(Math.max(start, from) / column); index * column < Math.min(end, to); index++) {
      const overlap = Math.min(end, (index + 1) * column) - Math.max(start, index * column);
      covered.set(index, (covered.get(index) ?? 0) + overlap / column);
    }
  }
  return Array.from(covered, ([index, share]) => [index * column, (index + 1) * column, Math.sqrt(Math.min(share, 1))]);
}

/** One row of bars as a single outline, which Plotly draws far faster than an outline a bar. */
function addBars({ x, y }, bars, height, bottom) {
  if (!bars.length) return;
  for (const [start, end, share] of bars) {
    const top = bottom - share * height;
    x.push(start, start, end, end);
    y.push(bottom, top, top, bottom);
  }
  x.push(NaN);
  y.push(NaN);
}

function addWave({ x, y }, { levels, perSecond }, [from, to], pixel) {
  const step = Math.max(1, Math.round(pixel * perSecond * 1.5));
  const middle = AXIS_HEIGHT + WAVE_HEIGHT / 2;
  const stop = Math.min(levels.length, to * perSecond + step);
  for (let first = Math.floor((from * perSecond) / step) * step; first < stop; first += step) {
    let power = 0; // not the greatest peak, which over many seconds is always at the top
    for (let index = first; index < Math.min(first + step, levels.length); index++) power += levels[index] ** 2;
    x.push((first + step / 2) / perSecond);
    y.push(middle - 0.4 - (Math.sqrt(power / step) / 255) * (WAVE_HEIGHT / 2 - 4));
  }
  x.push(...x.toReversed());
  y.push(...y.toReversed().map((upper) => 2 * middle - upper));
}

function timeAxis([from, to], pixel) {
  const step = TICK_STEPS.find((seconds) => seconds / pixel >= 75) ?? TICK_STEPS.at(-1);
  const tickvals = [];
  for (let tick = Math.ceil((from + 22 * pixel) / step); tick * step < to - 22 * pixel; tick++) tickvals.push(tick * step);
  const ticktext = tickvals.map((time) => clock(time, step < 1 ? 1 : 0));
  return { type: "linear", range: [from, to], side: "top", tickvals, ticktext, gridcolor: token("sunken"), zeroline: false };
}

export function timelineFigure({ boxes, height }, peaks, view, width) {
  const pixel = (view[1] - view[0]) / width;
  const outlines = new Map();
  const outline = (colour) => outlines.get(colour) ?? outlines.set(colour, { x: [], y: [] }).get(colour);
  if (peaks) addWave(outline("wave"), peaks, view, pixel);
  for (const row of boxes.flatMap((box) => box.rows)) {
    const bars = (colour, spans, [upper, lower]) =>
      addBars(outline(colour), barsOf(spans, view, pixel), (lower - upper) * row.height, row.top + lower * row.height);
    if (row.name !== null) bars(slotClass(row.slot), row.spans, [0.14, 0.86]);
    else for (const [kind, spans] of row.kinds) bars(ERRORS[kind].colour, spans, ERRORS[kind].part);
  }
  const data = [...outlines].map(([colour, { x, y }]) => ({
    type: "scatter",
    mode: "none",
    fill: "toself",
    fillcolor: token(colour),
    hoverinfo: "skip",
    x: Float64Array.from(x),
    y: Float64Array.from(y),
  }));
  const layout = {
    ...plainLayout(),
    width,
    height,
    showlegend: false,
    margin: { l: 0, r: 0, t: AXIS_HEIGHT, b: 0, autoexpand: false },
    xaxis: timeAxis(view, pixel),
    yaxis: { type: "linear", range: [height, AXIS_HEIGHT], visible: false },
  };
  return { data, layout, config: { staticPlot: true } };
}
