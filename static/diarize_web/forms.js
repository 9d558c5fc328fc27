// What every form that posts has: a confirmation if it asks for one, and a refusal that loses nothing that was typed.
import { randomKey } from "./api.js";
import { element } from "./element.js";

const DRAFT = "form just sent";
const TYPED = "textarea, select, input:not([type=hidden], [type=password], [type=file])";

// The server does once what it is sent twice. After Back, though, the same form is a new wish.
let showing = randomKey();
addEventListener("pageshow", ({ persisted }) => persisted && (showing = randomKey()));

const postingForms = () => [...document.querySelectorAll("form[method=post]")];
const fieldsOf = (form) => [...form.elements].filter((field) => field.name && field.matches(TYPED));
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
const nameOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);
const placeOf = (form) => `${location.pathname} ${form.getAttribute("action")}`;

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.defaultPrevented || !postingForms().includes(form)) return;
  const field = form.elements.showing ?? form.appendChild(element("input", { type: "hidden", name: "showing" }));
  field.value = showing;
  const values = fieldsOf(form).map((each) => [nameOf(each), isTicked(each) ? each.checked : each.value]);
  const opened = [...form.querySelectorAll("details")].map((each) => each.open);
  sessionStorage.setItem(DRAFT, JSON.stringify({ place: placeOf(form), values: Object.fromEntries(values), opened }));
});

// A browser can't say what is wrong with a field that is folded away.
document.addEventListener("invalid", ({ target }) => {
  for (let fold = target.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
}, { capture: true });

function refill({ place, values, opened }, reason) {
  const form = postingForms().find((each) => placeOf(each) === place);
  if (!form) return;
  const dialog = form.closest("dialog");
  // A list that stands in the page shows what is stored, which the refusal has left as it was.
  for (const field of fieldsOf(form).filter((each) => nameOf(each) in values && (dialog || !each.matches("select")))) {
    field[isTicked(field) ? "checked" : "value"] = values[nameOf(field)];
  }
  if (!dialog) return;
  form.querySelectorAll("details").forEach((each, index) => (each.open = opened[index]));
  form.prepend(reason);
  dialog.showModal();
  reason.scrollIntoView({ block: "nearest" });
}

const draft = JSON.parse(sessionStorage.getItem(DRAFT));
const reason = document.querySelector("main > .notice.error");
sessionStorage.removeItem(DRAFT);
if (draft && reason) refill(draft, reason);

// A secret is shown in the reply to its form. This makes a reload ask for the page, and not send the form again.
if (document.getElementById("secret")) history.replaceState(null, "", location.href);
