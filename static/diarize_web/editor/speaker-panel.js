// The list of speakers, and the commands that hear, name and merge them.

import { clock } from "../clock.js";
import { slotClass } from "../theme.js";
import { needs } from "./editing.js";
import { askForName, cleanName } from "./name-dialog.js";
import { speakerChip } from "./readout.js";
import { lengthOf, unusedName } from "./turns.js";

export class SpeakerPanel {
  #list = document.getElementById("speakers");

  /** `perform(action)` runs an action as a command does: it shows the reason if the action does not apply. */
  constructor({ work, listening, editing, perform }) {
    Object.assign(this, { work, listening, editing, perform });
    work.addEventListener("speakers", () => this.#showSpeakers());
    work.addEventListener("edit", () => this.#showTalkTime());
    document.addEventListener("editor:rename", ({ detail }) => this.#rename(detail.speaker, detail.name));
    document.getElementById("add-speaker").addEventListener("click", () => {
      work.addSpeaker(unusedName(work.speakers));
      this.#list.lastElementChild.querySelector("input").focus();
    });
    this.#showSpeakers();
    this.#showTalkTime();
  }

  hear(speaker) {
    needs(this.listening.hearSample(speaker), `${speaker} has no turn yet.`);
    return `A sample of ${speaker}`;
  }

  askToRename(speaker) {
    const choices = (name) =>
      name ? [[name, this.work.speakers.includes(name) ? `Merge into ${name}` : `Rename to ${name}`]] : [];
    this.#ask(`Rename ${speaker}`, choices, (name) => this.#rename(speaker, name));
  }

  askToGive() {
    const what = this.work.span ? "the marked span" : (this.work.words[0] ?? this.editing.turn) && "the selection";
    this.#ask(
      `Give ${what} to`,
      (typed) => this.#anyone(typed),
      (name) => this.editing.give(name),
    );
  }

  askToAdd() {
    this.#ask(
      "Add a turn for",
      (typed) => this.#anyone(typed),
      (name) => this.editing.add(name),
    );
  }

  askToMerge(speaker) {
    needs(this.work.speakers.length > 1, "There is nobody else to merge with.");
    const choices = (typed) => this.#matching(typed).filter(([name]) => name !== speaker);
    this.#ask(`Merge ${speaker} into`, choices, (name) => this.#rename(speaker, name));
  }

  #ask(question, choicesFor, answer) {
    askForName(question, choicesFor, (name) => this.perform(() => answer(name)));
  }

  /** The speakers with this in their name, after the one whose whole name or row number it is. */
  #matching(typed) {
    const wanted = typed.toLowerCase();
    const { speakers } = this.work;
    const exact = (name) => 2 * (name.toLowerCase() === wanted) + (String(speakers.indexOf(name) + 1) === wanted);
    return speakers
      .filter((name) => exact(name) || name.toLowerCase().includes(wanted))
      .sort((a, b) => exact(b) - exact(a))
      .map((name) => [name, speakerChip(this.work, name)]);
  }

  #anyone(typed) {
    const fresh = typed || unusedName(this.work.speakers);
    return [
      ...this.#matching(typed),
      ...(this.work.speakers.includes(fresh) ? [] : [[fresh, `New speaker: ${fresh}`]]),
    ];
  }

  #rename(speaker, name) {
    if (name && name !== speaker && this.work.speakers.includes(speaker)) this.work.rename(speaker, name);
  }

  #rowOf(speaker) {
    return this.#list.children[this.work.speakers.indexOf(speaker)];
  }

  // Rows are updated in place, so that Tab goes on from a name to the next control after the name has changed.
  #showSpeakers() {
    const { speakers } = this.work;
    while (this.#list.children.length > speakers.length) this.#list.lastElementChild.remove();
    speakers.forEach((speaker, index) => {
      const row = this.#list.children[index] ?? this.#list.appendChild(this.#newRow(index));
      row.className = slotClass(this.work.slotOf(speaker));
      row.querySelector("input").value = speaker;
      for (const control of row.querySelectorAll("[data-label]")) {
        control.ariaLabel = control.title = `${control.dataset.label} ${speaker}`;
      }
    });
  }

  #showTalkTime() {
    const turns = Map.groupBy(this.work.turns, (turn) => turn.speaker);
    for (const speaker of this.work.speakers) {
      const seconds = turns.get(speaker)?.reduce((sum, turn) => sum + lengthOf(turn), 0);
      this.#rowOf(speaker).querySelector(".talk-time").textContent = seconds ? clock(seconds) : "no turn";
    }
  }

  #newRow(index) {
    const row = document.getElementById("speaker-row").content.firstElementChild.cloneNode(true);
    const speaker = () => this.work.speakers[index];
    const actions = {
      give: () => this.editing.give(speaker()),
      hear: () => this.hear(speaker()),
      merge: () => this.askToMerge(speaker()),
    };
    for (const button of row.querySelectorAll("button")) button.onclick = () => this.perform(actions[button.name]);
    row.querySelector("[name=give]").textContent = index + 1;

    const field = row.querySelector("input");
    field.onfocus = () => field.select();
    field.onchange = () => {
      this.#rename(speaker(), cleanName(field.value));
      this.#showSpeakers(); // puts back a name that was emptied
    };
    field.onkeydown = ({ key, isComposing }) => {
      if (key === "Escape") field.value = speaker();
      if (["Escape", "Enter"].includes(key) && !isComposing)
        document.getElementById("editor").focus({ preventScroll: true });
    };
    return row;
  }
}
