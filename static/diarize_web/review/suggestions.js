// Confirming or declining the names that are suggested from voices.
import { api } from "../api.js";
import { toast } from "../toast.js";

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("#suggestions button[name]");
  if (!button) return;
  const [card, row] = [button.closest("section"), button.closest("li")];
  const naming = { speaker: row.dataset.speaker, name: row.dataset.name };
  const address = `/recordings/${card.dataset.recording}/suggestions/${button.name}`;
  try {
    if (button.name === "decline") {
      await api("POST", address, naming);
    } else if (document.getElementById("editor")) {
      document.dispatchEvent(new CustomEvent("editor:rename", { detail: naming })); // it saves, and can undo
    } else {
      const seen = document.getElementsByName("head");
      const { id } = await api("POST", address, { ...naming, base: seen[0].value || null });
      for (const field of seen) field.value = id;
      document.dispatchEvent(new Event("corrections:saved"));
    }
    row.remove();
    card.hidden = !card.querySelector("li");
  } catch (error) {
    toast(error.message, "error");
  }
});
