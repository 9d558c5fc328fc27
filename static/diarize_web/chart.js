// Draws the server's figures in the stylesheet's colours. A trace names its colour in `meta`.
import { loadPlotly } from "./plotly.js";
import { onThemeChange, plainLayout, token } from "./theme.js";

const drawn = new Map();

function draw(container, { data, layout }, colourOf) {
  const axis = { gridcolor: token("line"), zeroline: false, automargin: true, fixedrange: true, ticklabelstandoff: 5 };
  const traces = data.map((trace) => {
    const color = token(colourOf(trace.meta));
    return { ...trace, line: { color, ...trace.line }, marker: { color, ...trace.marker } };
  });
  const themed = {
    ...plainLayout(),
    margin: { l: 10, r: 10, t: 10, b: 10 },
    hoverlabel: { bgcolor: token("surface"), font: { color: token("text") } },
    ...layout,
    legend: { orientation: "h", y: 1.02, yanchor: "bottom", font: { color: token("text") }, ...layout.legend },
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  Plotly.react(container, traces, themed, { displayModeBar: false, responsive: true });
}

export async function drawChart(container, figure, colourOf = (meta) => meta.colour) {
  await loadPlotly();
  for (const gone of [...drawn.keys()].filter((each) => !each.isConnected)) {
    Plotly.purge(gone);
    drawn.delete(gone);
  }
  drawn.set(container, () => draw(container, figure, colourOf));
  drawn.get(container)();
}

onThemeChange(() => drawn.forEach((again, container) => container.isConnected && again()));
