// The dialog that asks for a speaker's name.

import { element } from "../element.js";
import { setup } from "./opening.js";

/** A name as the server will store it, so that two rows never turn out to be one speaker. */
export const cleanName = (name) =>
  setup.nameCleaning.reduce((text, [pattern, put]) => text.replace(new RegExp(pattern, "gu"), put), name).normalize();

/** `choicesFor(typed)` gives [name, label] pairs. Enter takes the first. */
export function askForName(question, choicesFor, answer) {
  const dialog = document.getElementById("name-dialog");
  const field = dialog.querySelector("input");
  field.oninput = () => {
    const buttons = choicesFor(cleanName(field.value)).map(([value, label]) => element("button", { value }, label));
    dialog.querySelector(".choices").replaceChildren(...buttons);
  };
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    if (event.submitter) answer(event.submitter.value);
  };
  dialog.querySelector("h2").textContent = question;
  field.value = "";
  field.oninput();
  dialog.showModal();
}
