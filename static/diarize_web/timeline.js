import { element } from "./element.js";
import { loadPlotly } from "./plotly.js";
import { onThemeChange, slotClass } from "./theme.js";
import { AXIS_HEIGHT, arrange, timelineFigure } from "./timeline_figure.js";

const SHORTEST_VIEW = 1;

/**
 * The waveform and lanes of turns on one zoomable axis. Times are seconds.
 *
 * A lane is {id, title, subtitle?, turns, speakers: [{name, slot, label?}], errors?, rowHeight?}, with its turns in time
 * order. Each speaker has a labelled row, so colour is never the only cue. Sends "view" after each redraw.
 */
export class Timeline extends EventTarget {
  /** Asked when a drag begins. Returns {move(hit), end(hit)} to take it over, or null. */
  onDrag = () => null;

  #player;
  #parts;
  #view;
  #width;
  #arranged = arrange([]);
  #peaks;
  #pins = new Map();
  #frame;
  #playheadInView = true;

  constructor(root, player) {
    super();
    this.area = root.querySelector(".timeline-area");
    this.#parts = {
      labels: root.querySelector(".timeline-labels"),
      plot: root.querySelector(".timeline-plot"),
      pins: root.querySelector(".timeline-pins"),
      playhead: root.querySelector(".playhead"),
      key: root.querySelector(".error-key"),
    };
    this.#player = player;
    this.#view = [0, player.duration];
    this.#width = this.area.clientWidth;
    player.addEventListener("time", () => this.#follow());
    onThemeChange(() => this.#redraw());
    loadPlotly().then(() => this.#redraw());
    new ResizeObserver(() => {
      if (!this.area.clientWidth || this.area.clientWidth === this.#width) return;
      this.#width = this.area.clientWidth;
      this.#redraw();
    }).observe(this.area);
  }

  get view() {
    return [...this.#view];
  }

  get secondsPerPixel() {
    return (this.#view[1] - this.#view[0]) / this.#width;
  }

  /** How far down each lane reaches, in pixels, after how far the waveform does. */
  get bottoms() {
    return [arrange([]).height, ...this.#arranged.boxes.map(({ top, height }) => top + height)];
  }

  setLanes(lanes) {
    this.#arranged = arrange(lanes);
    this.area.style.height = `${this.#arranged.height}px`;
    this.#parts.key.hidden = !lanes.some((lane) => lane.errors);
    this.#parts.labels.replaceChildren(...this.#arranged.boxes.flatMap(labelsOf));
    this.#redraw();
  }

  setPeaks(levels, perSecond) {
    this.#peaks = { levels, perSecond };
    this.#redraw();
  }

  setView(start, end) {
    const { duration } = this.#player;
    const length = Math.min(Math.max(end - start, SHORTEST_VIEW), duration);
    const from = Math.min(Math.max((start + end - length) / 2, 0), duration - length);
    this.#view = [from, from + length];
    this.#playheadInView = this.#shows(this.#player.time);
    this.#redraw();
  }

  /** A factor above 1 zooms in. The moment `around` stays where it is on the screen. */
  zoom(factor, around = this.#player.time) {
    const [from, to] = this.#view;
    const pivot = this.#shows(around) ? around : (from + to) / 2;
    factor = Math.min(factor, (to - from) / SHORTEST_VIEW);
    this.setView(pivot - (pivot - from) / factor, pivot + (to - pivot) / factor);
  }

  /** Pan, if need be, until a span can be seen. */
  reveal(start, end = start) {
    const length = this.#view[1] - this.#view[0];
    if (this.#shows(start) && (this.#shows(end) || end - start > length * 0.9)) return;
    this.setView(start - length * 0.1, start + length * 0.9);
  }

  /** What is under the pointer. */
  at({ clientX, clientY }) {
    const { left, top } = this.area.getBoundingClientRect();
    const pixel = this.secondsPerPixel;
    const time = Math.min(Math.max(this.#view[0] + (clientX - left) * pixel, 0), this.#player.duration);
    const holds = (box) => box.top <= clientY - top && clientY - top < box.top + box.height;
    const box = this.#arranged.boxes.find(holds);
    const row = box?.rows.find(holds);
    const within = (slack) => row?.spans.findLast(({ start, end }) => start - slack <= time && time <= end + slack);
    const span = within(0) ?? within(pixel) ?? null;
    const speaker = row?.name ?? null;
    const [turn, error] = speaker === null ? [null, span] : [span, null];
    return { time, lane: box?.lane.id ?? null, speaker, turn, error };
  }

  /** Keep an element over a moment or a span, of one speaker's row, one lane or them all, until it is removed. */
  pin(pinned, place) {
    if (pinned.parentNode !== this.#parts.pins) this.#parts.pins.append(pinned);
    this.#pins.set(pinned, place);
    this.#place(pinned, place);
  }

  #shows(time) {
    return this.#view[0] <= time && time <= this.#view[1];
  }

  #x(time) {
    return Math.min(Math.max((time - this.#view[0]) / this.secondsPerPixel, -100), this.#width + 100);
  }

  #place(pinned, { start, end, lane, speaker }) {
    const { boxes, height } = this.#arranged;
    const box = boxes.find((each) => each.lane.id === lane);
    const band = box?.rows.find((row) => row.name === speaker) ?? box ?? { top: AXIS_HEIGHT, height: height - AXIS_HEIGHT };
    Object.assign(pinned.style, {
      left: `${this.#x(start)}px`,
      width: end == null ? "" : `${Math.max(this.#x(end) - this.#x(start), 2)}px`,
      top: `${band.top}px`,
      height: `${band.height}px`,
      visibility: start > this.#view[1] || (end ?? start) < this.#view[0] ? "hidden" : "",
    });
  }

  // The view turns the page when playback runs off its edge, but not once the user has looked elsewhere.
  #follow() {
    const { time, playing } = this.#player;
    if (playing && this.#playheadInView) this.reveal(time);
    this.#playheadInView = this.#shows(time);
    this.#movePlayhead();
  }

  #movePlayhead() {
    this.#parts.playhead.style.transform = `translateX(${this.#x(this.#player.time)}px)`;
  }

  #redraw() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = null;
      window.Plotly?.react(this.#parts.plot, timelineFigure(this.#arranged, this.#peaks, this.#view, this.#width));
      for (const [pinned, place] of this.#pins) {
        if (pinned.isConnected) this.#place(pinned, place);
        else this.#pins.delete(pinned);
      }
      this.#movePlayhead();
      this.dispatchEvent(new Event("view"));
    });
  }
}

function labelsOf({ lane, top, rows }) {
  const subtitle = element("span", { className: "hint" }, lane.subtitle ?? "");
  const title = element("div", { className: "lane-title", style: `top: ${top}px` }, lane.title, subtitle);
  const names = rows.map((row) => {
    const className = row.name === null ? "row-title" : `row-title speaker ${slotClass(row.slot)}`;
    const text = row.label ?? row.name ?? "Errors";
    return element("div", { className, title: text, style: `top: ${row.top}px; line-height: ${row.height}px` }, text);
  });
  return [title, ...names];
}
