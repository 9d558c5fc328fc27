// What this browser keeps for one person and recording: unsaved work, and where they stopped.

import { randomKey } from "../api.js";

/** The drafts under a prefix of their keys, oldest first. */
export function draftsUnder(prefix) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix) && key.includes(":draft:"));
  return keys.map((key) => ({ key, draft: read(key) })).sort((a, b) => a.draft.keptAt - b.draft.keptAt);
}

export class Memory {
  /** `about` is for other pages: a `name` and an `address` to tell of a draft with, and the `recording` that it may be sent to. */
  constructor(scope, about) {
    this.about = about;
    this.placeKey = `editor:${scope}:place`;
    this.draftPrefix = `editor:${scope}:draft:`;
    this.draftKey = this.draftPrefix + randomKey(); // a key for each tab, so that no tab overwrites another's work
  }

  get place() {
    return read(this.placeKey) ?? {};
  }

  keepPlace(place) {
    write(this.placeKey, place);
  }

  /** Take over the oldest draft that an earlier visit left, if any. */
  adoptDraft() {
    const [oldest] = draftsUnder(this.draftPrefix).filter(({ key }) => key !== this.draftKey);
    if (!oldest) return null;
    const draft = oldest.draft.about ? oldest.draft : inSeconds(oldest.draft);
    localStorage.removeItem(oldest.key);
    this.keepDraft(draft);
    return draft;
  }

  /** Leave the adopted draft for a later visit. */
  releaseDraft() {
    this.draftKey = this.draftPrefix + randomKey();
  }

  /** False if the browser has no room for it. */
  keepDraft(draft) {
    return write(this.draftKey, { ...draft, about: this.about, keptAt: Date.now() });
  }

  dropDraft() {
    localStorage.removeItem(this.draftKey);
  }
}

/** A draft from the first release is in milliseconds. */
function inSeconds(draft) {
  return JSON.parse(JSON.stringify(draft), (name, value) => (["start", "end"].includes(name) ? value / 1000 : value));
}

function read(key) {
  return JSON.parse(localStorage.getItem(key));
}

function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
