// A browser says nothing useful of a download that is refused, so each is tried first, as far as its headers.
import { answerOf } from "./api.js";
import { element } from "./element.js";
import { toast } from "./toast.js";

const trying = new Set();

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[download]");
  if (!link || event.defaultPrevented || !link.pathname.startsWith("/api/")) return;
  event.preventDefault();
  const { href, download } = link;
  if (event.detail > 1 || trying.has(href)) return;
  trying.add(href);
  try {
    const response = await fetch(href);
    if (!response.ok) await answerOf(response);
    response.body?.cancel();
    element("a", { href, download }).click();
  } catch (error) {
    toast(error.status ? error.message : "The server can't be reached.", "error");
  }
  trying.delete(href);
});
