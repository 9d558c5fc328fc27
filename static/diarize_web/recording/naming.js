// Naming a speaker: a click on their name, wherever it stands, opens the form. The sound plays on meanwhile.
import { csrfToken } from "../api.js";
import { pageIn } from "../live.js";
import { player } from "../stage.js";
import { toast } from "../toast.js";

const HEARD_SECONDS = 8;

/** `showPage` is given the page as the server draws it afterwards. */
export function attachNaming(lanes, showPage) {
  const dialog = document.getElementById("naming");
  if (!dialog) return;
  const form = dialog.querySelector("form");
  const { speaker, name, labels, hear, save } = form.elements;
  const lane = () => lanes().find(({ id }) => id === labels.value);

  function explain() {
    const typed = name.value.trim();
    const isTaken = typed !== speaker.value && lane()?.speakers.some((other) => other.name === typed);
    document.getElementById("naming-title").textContent = `Who is ${speaker.value}?`;
    document.getElementById("naming-merges").hidden = !isTaken;
    save.textContent = isTaken ? "Make them one speaker" : "Save the name";
  }

  async function send() {
    const body = new FormData(form);
    body.set("csrfmiddlewaretoken", csrfToken()); // the form's own would have a refusal replayed without its reason
    const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
    if (!response || response.status >= 500) return toast("The server can't be reached. Try again in a moment.", "error");
    const page = await pageIn(response);
    if (!page.getElementById(dialog.id)) return form.submit(); // the server has a page of its own to say why not
    dialog.close();
    const refusal = page.querySelector("main > .notice.error");
    if (refusal) toast(refusal.textContent, "error");
    history.replaceState(null, "", response.url + location.hash);
    const isInCard = document.activeElement.matches("#speakers *");
    showPage(page, { isOwnChange: !refusal });
    if (isInCard) document.querySelector(`#speakers [data-rename="${CSS.escape(name.value.trim())}"]`)?.focus({ preventScroll: true });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save.disabled = true;
    send().finally(() => (save.disabled = false));
  });
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-rename]");
    if (!button) return;
    speaker.value = name.value = button.dataset.rename;
    labels.value = button.closest("[data-labels]").dataset.labels;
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
