// The two requests that save corrections. Each has a key, so the server stores it once however often it is sent.

import { api } from "../api.js";
import { rowOf } from "../words.js";
import { tidy } from "./turns.js";

export function sendTurns(recording, { turns, base, startedFrom, key }, position) {
  const body = { base, turns: tidy(turns), key, started_from: startedFrom, position };
  return api("POST", `/recordings/${recording}/revisions`, body);
}

export function sendWords(recording, { key, changes }) {
  const rows = changes.map(({ before, after }) => ({ before: before.map(rowOf), after: after.map(rowOf) }));
  return api("POST", `/recordings/${recording}/transcript/corrections`, { key, changes: rows });
}

/** If all that a draft holds is one save that had no answer, send that again. True if the server now has it. */
export async function sendAgain(draft) {
  const { recording } = draft.about;
  if (draft.unanswered === true) await sendTurns(recording, draft);
  else if (draft.sent && !draft.waiting.length) await sendWords(recording, draft.sent);
  else return false;
  return true;
}
