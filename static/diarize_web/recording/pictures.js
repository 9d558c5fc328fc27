// A run's picture is fetched when its section is opened: a long meeting's has thousands of points.
import { drawChart } from "../chart.js";
import { slotClass } from "../theme.js";

let lanes;

const pictures = new IntersectionObserver(async (entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    pictures.unobserve(target);
    const { speakers } = lanes.find((lane) => lane.id === target.dataset.lane);
    const slotOf = (name) => speakers.find((speaker) => speaker.name === name)?.slot;
    const colourOf = ({ colour, speaker }) => colour ?? (slotOf(speaker) === undefined ? "muted" : slotClass(slotOf(speaker)));
    const figure = await fetch(target.dataset.figure).then((response) => response.json()).catch(() => null);
    if (figure) drawChart(target, figure, colourOf);
    else target.textContent = "The picture could not be loaded. Reload the page to try again.";
  }
}, { rootMargin: "200%" });

export function showPictures(present) {
  lanes = present;
  document.querySelectorAll("[data-figure]:empty").forEach((picture) => pictures.observe(picture));
}
