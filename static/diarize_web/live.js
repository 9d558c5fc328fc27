// Keeps the regions marked `data-live` up to date while the page holds a `data-pending` element. Regions may nest.
import { toast } from "./toast.js";

const FAILURES_TO_MENTION = 4;

const regionsIn = (root) => [...root.querySelectorAll("[data-live]")];

/** A region's own markup: without that of the regions inside it, or the token that differs at every drawing. */
function shellOf(region) {
  const copy = region.cloneNode(true);
  for (const inner of copy.querySelectorAll("[data-live], [name=csrfmiddlewaretoken]")) inner.replaceWith(inner.id);
  return copy.outerHTML;
}

const drawn = new Map(regionsIn(document).map((region) => [region.id, shellOf(region)]));

/** Keeps what the user has opened, chosen or focused, if it has an id. */
function replace(shown, region) {
  const opened = [...shown.querySelectorAll("details[id][open]")];
  const chosen = [...shown.querySelectorAll("input[id]:checked, select[id]")];
  const focused = shown.contains(document.activeElement) && document.activeElement.id;
  for (const each of [region, ...regionsIn(region)]) drawn.set(each.id, shellOf(each));
  shown.replaceWith(region);
  for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const { id, checked, value } of chosen) Object.assign(document.getElementById(id) ?? {}, checked ? { checked } : { value });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export const pageIn = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

/**
 * Ask the server for the page again, and redraw it. `url` may be that of a part of the page.
 *
 * If the page is no longer there for this user, it is loaded again, and the server says why.
 */
export async function refresh(url = location.href) {
  const response = await fetch(url);
  if (response.status >= 500) throw new Error(`The server answered with error ${response.status}.`);
  if (!response.ok || response.redirected) return new Promise(() => location.reload());
  redraw(await pageIn(response), url === location.href);
}

/** Replace the regions that are drawn differently in `page`. */
export function redraw(page, isWhole = true) {
  const gone = isWhole ? regionsIn(document).filter(({ id }) => !page.getElementById(id)) : [];
  for (const region of regionsIn(page)) {
    const shown = document.getElementById(region.id);
    if (shown && drawn.get(region.id) !== shellOf(region)) replace(shown, region);
  }
  for (const region of gone) {
    drawn.delete(region.id);
    region.replaceChildren(); // it keeps its place, in case it comes back
    region.hidden = true;
    delete region.dataset.pending;
  }
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const next = (name) => new Promise((resolve) => document.addEventListener(name, resolve, { once: true }));

/** Call `update` while something is pending, often at first, and after a visit to another tab or a late save. */
export async function watch(update, quickest = 1000) {
  let failures = 0;
  for (let wait = quickest; ; wait = Math.min(wait * 1.05, 2500)) {
    await (failures || document.querySelector("[data-pending]") ? pause(wait) : Promise.race([next("visibilitychange"), next("corrections:saved")]));
    if (document.hidden) continue;
    failures = await update().then(() => 0, () => failures + 1);
    if (failures === FAILURES_TO_MENTION) toast("The server can't be reached, so this page may be out of date.", "error");
  }
}
