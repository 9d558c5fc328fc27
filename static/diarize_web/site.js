// What every page has: menus, dialogs and copy buttons, all asked for with data attributes.
import "./downloads.js";
import "./forms.js";
import { toast } from "./toast.js";

const MARGIN_PX = 8;

const closeMenus = (except) =>
  document.querySelectorAll(".menu[open]").forEach((menu) => (menu.open = menu.contains(except)));

document.addEventListener("click", async ({ target }) => {
  closeMenus(target);
  const { open, close, copy } = target.closest("[data-open], [data-close], [data-copy]")?.dataset ?? {};
  if (open) {
    closeMenus(null);
    document.getElementById(open).showModal();
  }
  if (close !== undefined) target.closest("dialog").close();
  if (copy) {
    const field = document.getElementById(copy);
    field.select();
    await navigator.clipboard?.writeText(field.value);
    toast(navigator.clipboard ? "Copied." : "Selected: press Ctrl+C to copy.");
  }
});

// A menu hangs from its button's right edge, which on a phone may leave it partly off the screen.
document.addEventListener("toggle", ({ target }) => {
  const list = target.matches(".menu[open]") && target.querySelector(":scope > div");
  if (!list) return;
  list.style.translate = "";
  const { left, right } = list.getBoundingClientRect();
  list.style.translate = `${Math.max(0, MARGIN_PX - left) - Math.max(0, right + MARGIN_PX - innerWidth)}px`;
  list.scrollIntoView({ block: "nearest" });
}, { capture: true });

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.querySelector(".menu[open]:focus-within > summary")?.focus();
  closeMenus(null);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit]")) target.form.requestSubmit();
});

for (const link of document.querySelectorAll(".tabs a, .topbar nav > a")) {
  if (link.pathname === location.pathname) link.ariaCurrent = "page";
}
