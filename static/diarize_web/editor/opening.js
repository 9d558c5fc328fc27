// Ask for the labels and the words at once. The page runs this first, so that they arrive while its other scripts load.

import { api } from "../api.js";
import { tidy } from "./turns.js";

export const setup = JSON.parse(document.getElementById("editor-setup").textContent);

export async function labelsOf(id) {
  const labels = await api("GET", `/recordings/${setup.recording}/labels.json?of=${id}`);
  return { ...labels, turns: tidy(labels.turns) };
}

export const opening = labelsOf(setup.open);
// Without words, as before the first of them are heard, turns can still be corrected, and they are asked for again.
export const openingWords =
  setup.words && api("GET", `/recordings/${setup.recording}/transcript/words?of=${setup.open}`).catch(() => null);
