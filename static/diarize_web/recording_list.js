import { refresh, watch } from "./live.js";

const boxes = () => [...document.querySelectorAll('input[name="recording"]')];

function showSelection() {
  const [all, everyPage, bulk] = ["#select-all", "#all-matching", ".bulk"].map((each) => document.querySelector(each));
  if (!all) return;
  const count = boxes().filter((box) => box.checked).length;
  Object.assign(all, { checked: count === boxes().length, indeterminate: 0 < count && count < boxes().length });
  bulk.hidden = !count;
  bulk.querySelector("output").value = `${count} selected`;
  if (everyPage) everyPage.closest("label").hidden = !all.checked;
  if (everyPage && !all.checked) everyPage.checked = false;
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "select-all") boxes().forEach((box) => (box.checked = target.checked));
  showSelection();
});
// Each dialog is a form of its own. It keeps the selection in a field, which a refusal fills in again.
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".bulk [data-open]")) return;
  const ticked = [...new FormData(target.form)].filter(([name]) => ["recording", "all_matching"].includes(name));
  document.querySelector(`#${target.dataset.open} [name=selection]`).value = new URLSearchParams(ticked);
});
for (const { form } of document.querySelectorAll("dialog [name=selection]")) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of new URLSearchParams(formData.get("selection"))) formData.append(name, value);
    formData.delete("selection");
  });
}
addEventListener("pageshow", showSelection); // going back restores the ticks
watch(() => refresh().then(showSelection));
