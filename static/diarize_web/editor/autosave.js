// What saving turns and saving words share: when to save, what a failure means, and a draft kept in the browser meanwhile.

import { toast } from "../toast.js";

const PAUSE_MS = 1500; // saving waits for a pause in the editing,
const LONGEST_WAIT_MS = 15_000; // but no longer than this
const RETRY_MS = 5000;
const DRAFT_DELAY_MS = 200;

/**
 * A subclass has `unsaved`, a `draft` to keep while that is true, and `send()`, and calls `changed()` after each edit.
 *
 * `state` is "saved", "unsaved", "offline", "signed-out", "refused" or "collision", and "state" is sent when it is set.
 * `problem` is the error behind the last four.
 */
export class Autosave extends EventTarget {
  state = "saved";
  problem = null;
  hasSaved = false;
  drafted = true; // whether the browser holds what the server lacks
  #queue = Promise.resolve();
  #timer;
  #draftTimer;
  #unsavedSince = null;

  constructor(memory) {
    super();
    this.memory = memory;
    // Coming back to this tab is what follows signing in again in another.
    for (const event of ["online", "focus"]) addEventListener(event, () => this.problem && this.save());
    document.addEventListener("visibilitychange", () => document.hidden && this.save());
    addEventListener("pagehide", () => this.keepDraft());
  }

  save() {
    return this.inTurn(async () => {
      if (this.state === "collision") return;
      clearTimeout(this.#timer);
      await this.send();
      this.#unsavedSince = null;
      this.enter(this.unsaved ? "unsaved" : "saved");
      if (this.unsaved) this.#schedule();
    });
  }

  saveNow() {
    return this.save();
  }

  /** Do something once what is under way has ended. */
  inTurn(step) {
    this.#queue = this.#queue.then(step).catch((error) => this.#onFailure(error));
    return this.#queue;
  }

  changed() {
    clearTimeout(this.#draftTimer);
    this.#draftTimer = setTimeout(() => this.keepDraft(), DRAFT_DELAY_MS);
    if (!this.problem) this.#setState(this.unsaved ? "unsaved" : "saved");
    this.#schedule();
  }

  keepDraft() {
    if (!this.unsaved) this.memory.dropDraft();
    this.drafted = !this.unsaved || this.memory.keepDraft(this.draft);
  }

  enter(state, problem = null) {
    this.problem = problem;
    this.keepDraft();
    this.#setState(state);
  }

  #onFailure(error) {
    if (error.status === undefined) return reportError(error);
    if (this.state === "collision" && stateAfter(error) === "refused") return toast(error.message, "error"); // choose again
    this.enter(stateAfter(error), error);
    if (["offline", "signed-out"].includes(this.state)) this.#saveIn(RETRY_MS);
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

  #setState(state) {
    this.state = state;
    this.dispatchEvent(new Event("state"));
  }
}

export function stateAfter({ status, body }) {
  if (status === 409 && body.head) return "collision";
  if (status === 401) return "signed-out";
  return status === 0 || status === 429 || (status >= 500 && status !== 507) ? "offline" : "refused";
}
