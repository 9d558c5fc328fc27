// Other labels shown under the work: the reference, a run or a revision. Step through the differences, and take theirs.

import { differences, matchSpeakers } from "./compare.js";
import { needs } from "./editing.js";
import { checked, lengthOf, overlaps, renamed, speakersOf, spliced, unusedName } from "./turns.js";

/** Sends "change" when other labels are shown. */
export class Guide extends EventTarget {
  title = "";
  turns = null;
  #names = new Map();
  #renamed = [];

  constructor(work) {
    super();
    this.work = work;
    work.addEventListener("speakers", () => this.show(this.title, this.turns));
  }

  show(title, turns) {
    Object.assign(this, { title, turns });
    this.#names = turns ? matchSpeakers(this.work.turns, turns) : new Map();
    const taken = [...this.work.speakers];
    for (const speaker of speakersOf(turns ?? []).filter((name) => !this.#names.has(name))) {
      const inUse = [...this.#names.values()].includes(speaker);
      taken.push(inUse ? unusedName(taken) : speaker);
      this.#names.set(speaker, taken.at(-1));
    }
    this.#renamed = renamed(turns ?? [], this.#names);
    this.dispatchEvent(new Event("change"));
  }

  /** The guide's speakers, each with what the work calls them or would, in the work's order. */
  get speakers() {
    const row = ([, ours]) => [...this.work.speakers, ours].indexOf(ours);
    return [...this.#names].sort((a, b) => row(a) - row(b));
  }

  difference(direction, from) {
    const spans = differences(this.work.turns, this.#inOurNames());
    const span =
      direction > 0 ? spans.find(({ start }) => start >= from.end) : spans.findLast(({ end }) => end <= from.start);
    return needs(span ?? spans.at(direction > 0 ? 0 : -1), "No difference is left.");
  }

  take(span) {
    const theirs = this.#inOurNames().filter((turn) => overlaps(turn, span));
    needs(lengthOf(span), "The marked span is empty.");
    this.work.edit(
      `Took the labels of ${this.title}`,
      spliced(
        this.work.turns,
        span,
        theirs.map((turn) => checked(turn)),
      ),
      [],
    );
  }

  #inOurNames() {
    needs(this.turns, "Choose labels under “Compare with” first.");
    return this.#renamed;
  }
}
