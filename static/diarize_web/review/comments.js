// Comments: writing and answering them without leaving the page, and their marks on the timeline.
import { api } from "../api.js";
import { clock } from "../clock.js";
import { refresh } from "../live.js";
import { goTo, player, timeline } from "../stage.js";
import { toast } from "../toast.js";

const card = document.getElementById("comments");
const form = document.getElementById("new-comment");
let marks = [];
let place = null; // of the comment being written; until there is one, the playhead

function markTimeline() {
  marks.forEach((mark) => mark.remove());
  marks = [...card.querySelectorAll(".thread:not([data-resolved])")].map((thread) => {
    const mark = document.getElementById("comment-mark").content.firstElementChild.cloneNode(true);
    const [start, end] = [Number(thread.dataset.start), Number(thread.dataset.end) || null];
    const title = `Comment at ${clock(start)}: ${thread.querySelector(".written").textContent.slice(0, 200)}`;
    const link = Object.assign(mark.firstElementChild, { href: `#${thread.id}`, title, ariaLabel: title });
    link.addEventListener("click", () => goTo(start));
    timeline.pin(mark, { start, end });
    return mark;
  });
}

/** What was typed stays in its field unless the server took it. */
async function send(method, path, body, sentForm) {
  if (card.ariaBusy) return;
  card.ariaBusy = "true";
  try {
    await api(method, path, body);
    sentForm?.reset();
    await refresh(card.dataset.url);
    markTimeline();
  } catch (error) {
    toast(error.message, "error");
  }
  card.ariaBusy = null;
}

function showPlace() {
  const { start, end } = form.elements;
  start.firstChild.data = `${place?.end ? "From" : "At"} ${clock(place?.start ?? player.time, 1)}`;
  end.firstChild.data = place?.end ? `To ${clock(place.end, 1)}` : "Add an end time";
  if (end.ariaPressed !== String(Boolean(place?.end))) end.ariaPressed = Boolean(place?.end);
}

function setPlace(start, end) {
  place = start === undefined ? null : { start, end: end > start ? end : null };
  showPlace();
}

if (form) {
  const { text, start, end } = form.elements;
  player.addEventListener("time", showPlace);
  showPlace();
  text.addEventListener("focus", () => place || setPlace(player.time));
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (event.key === "Escape" && !text.value) form.reset();
  });
  start.addEventListener("click", () => setPlace(player.time, place?.end));
  end.addEventListener("click", () => {
    const from = place?.start ?? player.time;
    if (place?.end) return setPlace(from);
    if (from === player.time) toast("Play or click to where the comment should end, then press “Add an end time” again.");
    setPlace(Math.min(from, player.time), Math.max(from, player.time));
  });
  form.addEventListener("reset", () => {
    setPlace();
    if (document.activeElement === text) text.blur();
  });
  // The editor sends this with its selection.
  document.addEventListener("comments:write", ({ detail }) => {
    setPlace(detail?.start ?? player.time, detail?.end);
    text.placeholder = "Ctrl+Enter sends the comment, and Esc goes back";
    text.focus();
  });
}

card.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = event.target.elements.text.value;
  const thread = event.target.closest(".thread");
  if (thread) send("POST", `/comments/${thread.dataset.id}/replies`, { text }, event.target);
  else send("POST", `/recordings/${card.dataset.recording}/comments`, { text, start: player.time, ...place }, form);
});

card.addEventListener("click", async (event) => {
  const control = event.target.closest("[data-action]");
  if (!control) return;
  const { action } = control.dataset;
  const path = `/comments/${control.closest("[data-id]").dataset.id}`;
  if (action === "resolve" || action === "reopen") send("PATCH", path, { resolved: action === "resolve" });
  if (action === "delete" && confirm("Delete this comment, and any replies to it?")) send("DELETE", path);
  if (action === "link" && navigator.clipboard) {
    event.preventDefault();
    await navigator.clipboard.writeText(control.href);
    toast("Link copied.");
  }
});

addEventListener("beforeunload", (event) => {
  if ([...card.querySelectorAll("[name=text]")].some(({ value }) => value.trim())) event.preventDefault();
});

markTimeline();
// A link may lead to a resolved thread, which is folded.
document.getElementById(location.hash.replace("#comment-", "resolved-"))?.setAttribute("open", "");
