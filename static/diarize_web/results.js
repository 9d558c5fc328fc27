import { drawChart } from "./chart.js";
import { refresh, watch } from "./live.js";

function show() {
  for (const chart of document.querySelectorAll(".chart:empty")) {
    const figure = JSON.parse(chart.nextElementSibling.textContent);
    chart.style.minHeight = `${figure.least_height}px`;
    drawChart(chart, figure);
  }
}

show();
watch(() => refresh().then(show), 200);
