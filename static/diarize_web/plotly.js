// Starting Plotly holds the page up for a second on a first visit, so it waits until the page can be used.
import { element } from "./element.js";
import { painted } from "./painted.js";
import { toast } from "./toast.js";

const first = [];
let loading;

const happening = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

/** Have Plotly wait for this too. To be called as a page's script starts. */
export const beforePlotly = (promise) => first.push(promise);

async function load() {
  const [{ domContentLoadedEventStart: scriptsRanAt }] = performance.getEntriesByType("navigation");
  if (!scriptsRanAt) await happening(document, "DOMContentLoaded");
  await Promise.allSettled(first);
  await painted();
  const script = document.head.appendChild(element("script", { src: document.getElementById("plotly").href }));
  script.onerror = () => toast("The charts could not be loaded. Reload the page to try again.", "error");
  await happening(script, "load");
}

/** Resolves once there is a `Plotly`. */
export const loadPlotly = () => (loading ??= load());
