// Naming a speaker: a click on their name, wherever it stands, opens the form.
import { player } from "../stage.js";

const HEARD_SECONDS = 8;

export function attachNaming(lanes) {
  const dialog = document.getElementById("naming");
  if (!dialog) return;
  const { speaker, name, labels, at, hear, save } = dialog.querySelector("form").elements;
  const lane = () => lanes().find(({ id }) => id === labels.value);

  function explain() {
    const typed = name.value.trim();
    const isTaken = typed !== speaker.value && lane()?.speakers.some((other) => other.name === typed);
    document.getElementById("naming-title").textContent = `Who is ${speaker.value}?`;
    document.getElementById("naming-merges").hidden = !isTaken;
    save.textContent = isTaken ? "Make them one speaker" : "Save the name";
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-rename]");
    if (!button) return;
    speaker.value = name.value = button.dataset.rename;
    labels.value = button.closest("[data-labels]").dataset.labels;
    at.value = button.closest("[data-start]")?.dataset.start ?? (player.time || "");
    dialog.querySelector(".notice.error")?.remove();
    name.disabled = hear.disabled = save.disabled = false; // a refused form comes back without its speaker
    explain();
    dialog.showModal();
    name.select();
  });
  name.addEventListener("input", explain);
  hear.addEventListener("click", () => {
    const own = lane()?.turns.filter((turn) => turn.speaker === speaker.value) ?? [];
    const [longest] = own.sort((a, b) => b.end - b.start - (a.end - a.start));
    if (longest) player.playSpan(longest.start, Math.min(longest.end, longest.start + HEARD_SECONDS));
  });
}
