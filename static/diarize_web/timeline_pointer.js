// Mouse and touch on the timeline: click to listen, drag to pan, drag the waveform or pinch to zoom, hover for details.
import { clock } from "./clock.js";
import { element } from "./element.js";
import { ERRORS } from "./timeline_figure.js";

const DRAG_PIXELS = 4;

export const isDrag = (down, event) =>
  Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= DRAG_PIXELS;

export function attachPointer(root, timeline, player) {
  attachClickAndDrag(timeline, player);
  attachWheel(timeline);
  attachTip(timeline);
  attachOverview(root.querySelector(".timeline-overview"), timeline, player);
}

/** Call `move` until the pointer is let go, and then `end`, with null if the browser took the gesture for itself. */
function track(down, move, end) {
  const gesture = new AbortController();
  const target = down.currentTarget;
  const listen = (name, listener) => target.addEventListener(name, listener, { signal: gesture.signal });
  target.setPointerCapture(down.pointerId);
  listen("pointermove", move);
  listen("pointerup", (event) => (gesture.abort(), end?.(event)));
  listen("pointercancel", () => (gesture.abort(), end?.(null)));
}

function attachClickAndDrag(timeline, player) {
  timeline.area.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || !down.isPrimary || down.target.closest("a, button")) return;
    const first = timeline.at(down);
    let drag;
    let last = first;
    const move = (event) => {
      if (!drag && !isDrag(down, event)) return;
      drag ??= timeline.onDrag(first, down) ?? (first.lane === null ? zoomDrag : panDrag)(timeline, first);
      drag.move((last = timeline.at(event)));
    };
    track(down, move, (up) => {
      if (!up) drag?.cancel?.();
      else if (drag) drag.end?.(last);
      else if (timeline.dispatchEvent(new CustomEvent("pick", { detail: first, cancelable: true }))) {
        player.seek(first.time);
        player.play();
      }
    });
  });
}

const panDrag = (timeline, first) => ({
  move: ({ time }) => timeline.setView(...timeline.view.map((edge) => edge + first.time - time)),
});

function zoomDrag(timeline, first) {
  const band = element("div", { className: "timeline-span" });
  const span = ({ time }) => ({ start: Math.min(first.time, time), end: Math.max(first.time, time) });
  return {
    move: (hit) => timeline.pin(band, span(hit)),
    cancel: () => band.remove(),
    end(hit) {
      band.remove();
      timeline.setView(span(hit).start, span(hit).end);
    },
  };
}

// A plain wheel still scrolls the page. Browsers report a touchpad's pinch as a wheel with Ctrl held.
function attachWheel(timeline) {
  const turn = (event) => {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) timeline.zoom(Math.exp(-event.deltaY / 200), timeline.at(event).time);
    else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      timeline.setView(...timeline.view.map((edge) => edge + sideways * timeline.secondsPerPixel));
    } else return;
    event.preventDefault();
  };
  timeline.area.addEventListener("wheel", turn, { passive: false });
}

function describe({ time, turn, error }) {
  const span = turn ?? error;
  if (!span) return clock(time, 1);
  const words = [turn ? turn.speaker : ERRORS[error.kind].words, `${clock(span.start, 1)} – ${clock(span.end, 1)}`];
  if (turn?.confidence != null) words.push(`${Math.round(turn.confidence * 100)}% sure`);
  return words.join(" · ");
}

function attachTip(timeline) {
  const tip = document.querySelector("main").appendChild(element("div", { className: "timeline-tip", hidden: true }));
  timeline.area.addEventListener("pointerleave", () => (tip.hidden = true));
  timeline.area.addEventListener("pointermove", (event) => {
    tip.hidden = event.pointerType !== "mouse" || event.buttons > 0;
    tip.textContent = describe(timeline.at(event));
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  });
}

function attachOverview(overview, timeline, { duration }) {
  timeline.addEventListener("view", () => {
    const [from, to] = timeline.view.map((time) => (100 * time) / duration);
    Object.assign(overview.firstElementChild.style, { left: `${from}%`, width: `${to - from}%` });
    overview.style.visibility = to - from > 99.9 ? "hidden" : "visible";
  });
  const centre = ({ clientX }) => {
    const { left, width } = overview.getBoundingClientRect();
    const [from, to] = timeline.view;
    const middle = ((clientX - left) / width) * duration;
    timeline.setView(middle - (to - from) / 2, middle + (to - from) / 2);
  };
  overview.addEventListener("pointerdown", (down) => {
    centre(down);
    track(down, centre);
  });
}
