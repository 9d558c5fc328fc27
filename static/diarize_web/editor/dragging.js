// Correcting by mouse and touch: what a click or a drag on the timeline does, by where it begins.

import { element } from "../element.js";
import { timeline } from "../stage.js";
import { isDrag } from "../timeline_pointer.js";
import { GUIDE_LANE, LANE, placeOf } from "./drawing.js";
import { SHORTEST, boundaryMoved, lengthOf, rounded } from "./turns.js";

const GRIP_PIXELS = { mouse: 6, pen: 8, touch: 16 };
const HOLD_MS = 350; // a finger that rests this long on a turn has picked it up, and no longer scrolls
const UPRIGHT_PIXELS = 60; // a drag that goes further sideways is a mark, even if it strays into the next row

const timeOf = (hit) => rounded(hit.time);
const between = (a, b) => ({ start: Math.min(timeOf(a), timeOf(b)), end: Math.max(timeOf(a), timeOf(b)) });

export function attachDragging(work, listening, editing) {
  let down; // the press that began this click
  let holding; // whether it may carry a turn up or down. For a finger, null until it moves
  const turnOf = (hit) => (hit.lane === LANE && work.turns.includes(hit.turn) ? hit.turn : null);

  /** The boundary within reach of the pointer. Where two turns meet, that of the one under it. */
  function gripAt(hit, { pointerType }) {
    if (hit.lane !== LANE) return null;
    const reach = (GRIP_PIXELS[pointerType] ?? GRIP_PIXELS.mouse) * timeline.secondsPerPixel;
    const time = timeOf(hit);
    const under = work.turnAt(time, hit.speaker);
    const grips = (under ? [under] : work.turns.filter((turn) => turn.speaker === hit.speaker))
      .filter((turn) => turn.start - reach < time && time < turn.end + reach)
      .flatMap((turn) => ["start", "end"].map((edge) => ({ turn, edge, distance: Math.abs(turn[edge] - time) })));
    // The middle of a short turn stays free, for carrying it to another row.
    const limit = under ? Math.min(reach, lengthOf(under) / 3) : reach;
    return grips.filter((grip) => grip.distance <= limit).sort((a, b) => a.distance - b.distance)[0];
  }

  function dragBoundary({ turn, edge }, first, together) {
    const target = (hit) => turn[edge] + timeOf(hit) - timeOf(first);
    work.select([turn]);
    return previewed(
      (hit) => boundaryMoved(turn, edge, target(hit), work.duration, work.turns, together).added[0],
      (hit) => {
        if (!work.turns.includes(turn)) return; // a key changed it during the drag
        editing.moveBoundary(edge, target(hit), together, turn);
        listening.hearBoundary(work.turn, edge);
      },
    );
  }

  /** Along its own row a drag marks a span; onto another row it gives the turn to that speaker. */
  function dragTurn(turn, first) {
    const carried = work.selection.includes(turn) ? work.selection : [turn];
    const upright = (hit) => Math.abs(hit.time - first.time) < UPRIGHT_PIXELS * timeline.secondsPerPixel;
    const carrying = (hit) =>
      hit.lane === LANE && hit.speaker && hit.speaker !== first.speaker && upright(hit) && holding;
    const part = (hit) => ({ ...between(first, hit), speaker: turn.speaker });
    work.select(carried);
    return previewed(
      (hit) => (carrying(hit) ? { ...turn, speaker: hit.speaker } : part(hit)),
      (hit) => {
        if (!carrying(hit)) return mark(part(hit));
        work.select(carried); // playback may have moved the selection on
        if (work.turn) editing.give(hit.speaker);
      },
    );
  }

  function dragNewTurn(first) {
    return previewed(
      (hit) => ({ ...between(first, hit), speaker: first.speaker }),
      (hit) => lengthOf(between(first, hit)) >= SHORTEST && editing.add(first.speaker, between(first, hit)),
    );
  }

  function mark(span) {
    work.select([], lengthOf(span) >= SHORTEST ? span : null);
    listening.seek(span.start);
  }

  timeline.onDrag = (first, event) => {
    const grip = gripAt(first, event);
    const turn = grip?.turn ?? turnOf(first);
    // A finger pans, unless it is on the turn that it has selected or picked up.
    if (!holding && first.lane !== null && !work.selection.includes(turn)) return null;
    if (grip) return dragBoundary(grip, first, event.shiftKey);
    if (turn) return dragTurn(turn, first);
    if (first.lane === LANE && first.speaker !== null) return dragNewTurn(first);
    if (first.lane === null)
      return previewed(
        (hit) => between(first, hit),
        (hit) => mark(between(first, hit)),
      );
    return null;
  };

  timeline.addEventListener("pick", (pick) => {
    pick.preventDefault(); // a click places the playhead, for a split or a boundary, without starting to play
    const { detail: hit } = pick;
    const turn = turnOf(hit);
    if (listening.marking) return listening.seek(timeOf(hit)); // which is the mark's other end
    if (turn && work.turn && down.shiftKey) {
      const ends = [work.turn, work.selection.at(-1), turn].map((each) => work.turns.indexOf(each));
      return work.select(work.turns.slice(Math.min(...ends), Math.max(...ends) + 1));
    }
    if (turn && (down.ctrlKey || down.metaKey)) {
      return work.select(
        work.selection.includes(turn) ? work.selection.filter((each) => each !== turn) : [...work.selection, turn],
      );
    }
    if (hit.lane === GUIDE_LANE && hit.turn) {
      const { start, end } = hit.turn;
      work.select([], { start, end });
    } else if (turn || hit.lane !== null || work.span) {
      work.select(turn ? [turn] : []); // a click on the waveform keeps the selection, so a boundary can be set there
    }
    listening.seek(timeOf(hit));
  });

  timeline.area.addEventListener("pointerdown", (event) => {
    down = event;
    holding = event.pointerType === "touch" ? null : true;
  });
  // By the events' own times and not a timer, so that a busy page never takes a swipe for a hold.
  const noteHold = (event) => (holding ??= event.timeStamp - down.timeStamp >= HOLD_MS && !!turnOf(timeline.at(down)));
  timeline.area.addEventListener(
    "pointermove",
    (event) => event.buttons && down && isDrag(down, event) && noteHold(event),
  );
  timeline.area.addEventListener("touchmove", (event) => noteHold(event) && event.preventDefault(), { passive: false });
  timeline.area.addEventListener("contextmenu", (event) => holding === null && event.preventDefault());
  timeline.area.addEventListener("dblclick", (event) => {
    if (timeline.at(event).turn && work.focus) listening.play(work.focus);
    else listening.resume();
  });
  timeline.area.addEventListener("pointermove", (event) => {
    if (event.buttons) return;
    const hit = timeline.at(event);
    const overRow = hit.lane === LANE && hit.speaker !== null;
    timeline.area.style.cursor = gripAt(hit, event) ? "ew-resize" : hit.turn ? "" : overRow ? "cell" : "text";
  });
}

/** A drag that shows an outline of `shape(hit)` as it goes, and changes nothing until `drop(hit)`. */
function previewed(shape, drop) {
  const outline = element("div", { className: "preview" });
  return {
    move: (hit) => timeline.pin(outline, placeOf(shape(hit))),
    cancel: () => outline.remove(),
    end(hit) {
      outline.remove();
      drop(hit);
    },
  };
}
