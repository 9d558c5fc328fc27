// Save the work as it changes, and keep it in the browser until the server has it.

import { api, randomKey } from "../api.js";
import { player } from "../stage.js";
import { toast } from "../toast.js";
import { tidy } from "./turns.js";

const PAUSE_MS = 1500; // saving waits for a pause in the editing,
const LONGEST_WAIT_MS = 15_000; // but no longer than this
const RETRY_MS = 5000;
const DRAFT_DELAY_MS = 200;

/**
 * `state` is "saved", "unsaved", "offline", "signed-out", "refused" or "collision", and "state" is sent when it is set.
 * `problem` is the error behind the last four.
 */
export class Saving extends EventTarget {
  state = "saved";
  problem = null;
  revision = null; // the last one saved here
  drafted = true; // whether the browser holds what the server lacks
  #savedTurns;
  #unanswered = null; // the turns of a save that may have arrived: they are sent again before any others
  #key = randomKey(); // the server stores the same key, base and turns only once
  #queue = Promise.resolve();
  #timer;
  #draftTimer;
  #unsavedSince = null;

  constructor(work, memory, { recording, head, startedFrom }) {
    super();
    Object.assign(this, { work, memory, recording, base: head, startedFrom });
    this.#savedTurns = work.turns;
    work.addEventListener("edit", () => this.#onEdit());
    // Coming back to this tab is what follows signing in again in another.
    for (const event of ["online", "focus"]) addEventListener(event, () => this.problem && this.save());
    document.addEventListener("visibilitychange", () => document.hidden && this.save());
    addEventListener("pagehide", () => this.#keepDraft());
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
    if (this.startedFrom) this.#savedTurns = null;
    return this.save();
  }

  save() {
    return this.#enqueue(async () => {
      if (this.state !== "collision") await this.#sendAll();
    });
  }

  /**
   * After a collision, go on from "mine", "theirs" or "both". The other version stays in the history.
   * Gives my changes that clashed with theirs.
   */
  settle(choice) {
    return this.#enqueue(async () => {
      if (this.state !== "collision") return [];
      await this.#sendAll().catch((error) => {
        if (!error.body?.kept) throw error;
        this.problem = error; // what was edited since the collision is now in the history too
      });
      const { head, kept, settled } = this.problem.body;
      const mine = this.work.turns;
      const action = !settled && { both: "combine", mine: "restore" }[choice];
      const made = action ? await api("POST", `/revisions/${kept.id}/${action}`, { base: head.id }) : head;
      const labels = await api("GET", `/recordings/${this.recording}/labels.json?of=head`);
      if (this.work.turns !== mine) throw this.problem; // edited meanwhile: ask again, and lose nothing
      Object.assign(this, { base: labels.head, startedFrom: null, revision: made, problem: null });
      this.#key = randomKey();
      this.#savedTurns = action === "restore" && labels.head === made.id ? mine : tidy(labels.turns);
      if (this.#savedTurns !== mine) {
        const title = { both: "Combined both sets of changes", theirs: `Took the labels of ${head.author}` }[choice];
        this.work.replaceAll((!settled && title) || "Opened the latest labels", this.#savedTurns);
        this.work.forgetSteps();
      }
      this.#enter("saved");
      return made.clashes;
    });
  }

  #enqueue(step) {
    this.#queue = this.#queue.then(step).catch((error) => this.#onFailure(error));
    return this.#queue;
  }

  async #sendAll() {
    clearTimeout(this.#timer);
    if (this.#unanswered) await this.#send(this.#unanswered);
    if (this.unsaved) await this.#send(this.work.turns);
    this.#unsavedSince = null;
    this.#enter(this.unsaved ? "unsaved" : "saved");
    if (this.unsaved) this.#schedule();
  }

  async #send(turns) {
    this.#unanswered = turns;
    this.#keepDraft();
    try {
      const { base, startedFrom } = this;
      this.revision = await post(this.recording, { turns, base, startedFrom, key: this.#key }, player.time);
    } catch (error) {
      if (["collision", "refused"].includes(stateAfter(error))) this.#unanswered = null;
      if (stateAfter(error) === "collision") this.#savedTurns = null; // not even undo leads back to what is saved
      throw error;
    }
    Object.assign(this, { base: this.revision.id, startedFrom: null });
    this.#unanswered = null;
    this.#savedTurns = turns;
  }

  #onFailure(error) {
    if (error.status === undefined) return reportError(error);
    if (this.state === "collision" && stateAfter(error) === "refused") return toast(error.message, "error"); // choose again
    this.#enter(stateAfter(error), error);
    if (["offline", "signed-out"].includes(this.state)) this.#saveIn(RETRY_MS);
    if (error.body.settled) this.settle("theirs"); // in the history, meanwhile
  }

  #onEdit() {
    clearTimeout(this.#draftTimer);
    this.#draftTimer = setTimeout(() => this.#keepDraft(), DRAFT_DELAY_MS);
    if (!this.problem) this.#setState(this.unsaved ? "unsaved" : "saved");
    this.#schedule();
  }

  #schedule() {
    const now = performance.now();
    this.#unsavedSince ??= now;
    const overdue = !this.problem && now - this.#unsavedSince > LONGEST_WAIT_MS;
    this.#saveIn(overdue ? 0 : PAUSE_MS);
  }

  #saveIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), ms);
  }

  #keepDraft() {
    const { base, startedFrom } = this;
    const { turns } = this.work;
    const unanswered = this.#unanswered === turns || this.#unanswered; // true spares storing the same turns twice
    if (!this.unsaved) this.memory.dropDraft();
    this.drafted = !this.unsaved || this.memory.keepDraft({ turns, base, startedFrom, key: this.#key, unanswered });
  }

  #enter(state, problem = null) {
    this.problem = problem;
    this.#keepDraft();
    this.#setState(state);
  }

  #setState(state) {
    this.state = state;
    this.dispatchEvent(new Event("state"));
  }
}

/** Save the drafts that earlier visits left, without opening them. True if there were any. */
export async function handInDrafts(memory, recording) {
  let any = false;
  for (let draft; (draft = memory.adoptDraft()); any = true) {
    try {
      if (draft.unanswered?.length) {
        const { id } = await post(recording, { ...draft, turns: draft.unanswered }).catch(unlessKept);
        if (id) Object.assign(draft, { base: id, startedFrom: null });
      }
      await post(recording, draft).catch(unlessKept);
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

function post(recording, { turns, base, startedFrom, key }, position) {
  const body = { base, turns: tidy(turns), key, started_from: startedFrom, position };
  return api("POST", `/recordings/${recording}/revisions`, body);
}

function stateAfter({ status, body }) {
  if (status === 409 && body.head) return "collision";
  if (status === 401) return "signed-out";
  return status === 0 || status === 429 || (status >= 500 && status !== 507) ? "offline" : "refused";
}
