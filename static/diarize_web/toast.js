import { element } from "./element.js";

/** A passing message. `tone` is info, success, warning or error. */
export function toast(message, tone = "info") {
  const note = element("div", { className: `toast ${tone}` }, message);
  const dialog = document.querySelector("dialog:modal"); // which covers everything outside it
  if (dialog) note.role = "alert";
  (dialog ?? document.querySelector(".toasts")).append(note);
  if (dialog) note.scrollIntoView({ block: "nearest" });
  setTimeout(() => note.remove(), tone === "error" ? 10_000 : 4000);
}
