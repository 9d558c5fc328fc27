// Save the turns as they change, and settle a collision with a colleague's.

import { api, randomKey } from "../api.js";
import { player } from "../stage.js";
import { Autosave, stateAfter } from "./autosave.js";
import { sendTurns } from "./sending.js";
import { tidy } from "./turns.js";

/**
 * `stored` is the labels that the server last had from here, as the id to ask for them by and their turns.
 * Sends "clash" with my changes that a combination left out.
 */
export class Saving extends Autosave {
  #savedTurns;
  #byWords = true; // whether all unsaved edits gave words away. Those are combined unasked, as the words' own are
  #unanswered = null; // the turns of a save that may have arrived: they are sent again before any others
  #key = randomKey(); // the server stores the same key, base and turns only once

  constructor(work, memory, { recording, head, startedFrom }) {
    super(memory);
    Object.assign(this, { work, recording, base: head, startedFrom });
    this.#savedTurns = work.turns;
    this.stored = { of: startedFrom ?? head ?? "head", turns: work.turns };
    let { turns } = work;
    work.addEventListener("edit", () => {
      this.#byWords &&= work.turns === turns || work.words.length > 0;
      turns = work.turns;
      this.changed();
    });
    this.addEventListener("state", () => {
      if (this.state === "saved") this.#byWords = true;
      if (this.settlesItself) this.settle("both");
    });
  }

  /** Whether a collision needs no question: its work has been combined in the history, or is combined unasked. */
  get settlesItself() {
    return this.state === "collision" && (this.problem.body.settled || this.#byWords);
  }

  get draft() {
    const { base, startedFrom } = this;
    const { turns } = this.work;
    const unanswered = this.#unanswered === turns || this.#unanswered; // true spares storing the same turns twice
    return { turns, base, startedFrom, key: this.#key, unanswered };
  }

  get unsaved() {
    return this.work.turns !== this.#savedTurns || this.#unanswered !== null;
  }

  /** Go on from what an earlier visit could not save. Undo leads back to the labels that were opened. */
  resume({ turns, base, startedFrom, key, unanswered }) {
    Object.assign(this, { base, startedFrom });
    this.#key = key;
    this.#unanswered = unanswered === true ? turns : unanswered;
    this.work.replaceAll("Restored the changes that were not yet saved", turns);
    return this.save();
  }

  /** Also saves labels that were opened from a run or an old revision and not changed. */
  saveNow() {
    // Someone who mends only words makes no first revision by it, which would collide with a colleague's.
    if (this.startedFrom && (this.base || !this.work.script.paragraphs.length)) {
      this.#savedTurns = null;
      this.#byWords = false;
    }
    return this.save();
  }

  /**
   * After a collision, go on from "mine", "theirs" or "both". The other version stays in the history.
   */
  settle(choice) {
    return this.inTurn(async () => {
      if (this.state !== "collision") return;
      await this.send().catch((error) => {
        if (!error.body?.kept) throw error;
        this.problem = error; // what was edited since the collision is now in the history too
      });
      const { head, kept, settled } = this.problem.body;
      const mine = this.work.turns;
      const ask = (error) => {
        this.#byWords = false;
        this.enter("collision", this.problem);
        throw error;
      };
      const action = !settled && { both: "combine", mine: "restore" }[choice];
      const made = action ? await api("POST", `/revisions/${kept.id}/${action}`, { base: head.id }).catch(ask) : head;
      const labels = await api("GET", `/recordings/${this.recording}/labels.json?of=head`);
      if (this.work.turns !== mine) throw this.problem; // edited meanwhile: ask again, and lose nothing
      Object.assign(this, { base: labels.head, startedFrom: null, hasSaved: true, problem: null });
      this.#key = randomKey();
      this.#savedTurns = action === "restore" && labels.head === made.id ? mine : tidy(labels.turns);
      this.stored = { of: labels.head, turns: this.#savedTurns };
      if (this.#savedTurns !== mine) {
        const title = { both: "Combined both sets of changes", theirs: `Took the labels of ${head.author}` }[choice];
        this.work.replaceAll((!settled && title) || "Opened the latest labels", this.#savedTurns);
        this.work.forgetSteps();
      }
      this.enter("saved");
      if (made.clashes?.length) this.dispatchEvent(new CustomEvent("clash", { detail: made.clashes }));
    });
  }

  async send() {
    if (this.#unanswered) await this.#post(this.#unanswered);
    if (this.unsaved) await this.#post(this.work.turns);
  }

  async #post(turns) {
    this.#unanswered = turns;
    this.keepDraft();
    try {
      const { id } = await sendTurns(this.recording, { ...this.draft, turns }, player.time);
      Object.assign(this, { base: id, startedFrom: null, hasSaved: true, stored: { of: id, turns } });
    } catch (error) {
      if (["collision", "refused"].includes(stateAfter(error))) this.#unanswered = null;
      if (stateAfter(error) === "collision") this.#savedTurns = null; // not even undo leads back to what is saved
      throw error;
    }
    this.#unanswered = null;
    this.#savedTurns = turns;
  }
}

/** Save the drafts that earlier visits left, without opening them. True if there were any. */
export async function handInDrafts(memory, recording) {
  let any = false;
  for (let draft; (draft = memory.adoptDraft()); any = true) {
    try {
      if (draft.unanswered?.length) {
        const { id } = await sendTurns(recording, { ...draft, turns: draft.unanswered }).catch(unlessKept);
        if (id) Object.assign(draft, { base: id, startedFrom: null });
      }
      await sendTurns(recording, draft).catch(unlessKept);
    } catch {
      memory.releaseDraft();
      return false;
    }
    memory.dropDraft();
  }
  return any;
}

function unlessKept(error) {
  if (!error.body?.kept) throw error;
  return {};
}
