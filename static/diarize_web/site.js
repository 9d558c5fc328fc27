// What every page has: menus, dialogs and copy buttons, all asked for with data attributes.
import "./downloads.js";
import "./forms.js";
import { toast } from "./toast.js";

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
