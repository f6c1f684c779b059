// A figure as a PNG or SVG at slide size, with its title and legend.
import { element } from "../dom.js";
import { Graph } from "./graph.js";
import { Images } from "./images.js";
import { axisStyle, baseLayout, forPlotly, plain, visibleTraces, withPlotly } from "./plotly.js";

const SLIDE = { width: 1920, height: 1080 };
const MARGIN = { l: 40, r: 40, t: 190, b: 40 };

// `layout` is Plotly's as on show, with any zoom or camera.
export async function pictureFile({ figure: undressed, look: onScreen, hidden, layout: shown }, format) {
  const look = onScreen.resized(30);
  const figure = look.dress(undressed);
  const layout = {
    ...baseLayout({ ...SLIDE, look }),
    paper_bgcolor: look.colours.paper,
    margin: MARGIN,
    title: { text: plain(figure.title), x: 0.02, y: 0.96, font: { size: 44 } },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", itemwidth: 50 },
    ...axes(figure, shown, look, hidden),
  };
  const entries = figure.legend.filter((entry) => !hidden.has(entry.name));
  const traces = figure.data
    ? visibleTraces(figure, hidden).map((trace) => ({ ...forPlotly(trace), showlegend: false }))
    : [];
  const data = [...traces, ...entries.map((entry, index) => legendTrace(entry, entries.slice(0, index)))];
  const address = await withPlotly((Plotly) => Plotly.toImage({ data, layout }, { format, ...SLIDE }));
  return (await fetch(address)).blob();
}

function axes(figure, shown, look, hidden) {
  const styled = (name, range) => ({
    ...axisStyle({ ...figure.layout[name], range }, look),
    automargin: true,
    constrain: "domain",
  });
  if (figure.kind === "chart") {
    const yaxis = { ...styled("yaxis", shown.yaxis.range), scaleanchor: figure.equal ? "x" : undefined };
    return { xaxis: styled("xaxis", shown.xaxis.range), yaxis };
  }
  const none = { xaxis: { visible: false }, yaxis: { visible: false } };
  if (figure.kind === "surface")
    return { ...none, font: { size: 20, color: look.colours.ink }, scene: structuredClone(shown.scene) };
  const picture = new { images: Images, graph: Graph }[figure.kind](element("div"), {});
  picture.draw(figure, { width: SLIDE.width - 300, height: SLIDE.height - MARGIN.t - MARGIN.b, look, hidden });
  const place = {
    xref: "paper",
    yref: "paper",
    x: 0.5,
    y: 0.5,
    sizex: 1,
    sizey: 1,
    xanchor: "center",
    yanchor: "middle",
  };
  return { ...none, images: [{ source: picture.canvas.toDataURL(), ...place }] };
}

function legendTrace({ name, sample, colorscale, ends }, before) {
  const empty = { type: "scatter", x: [null], y: [null], name: `${plain(name)}\u2003` };
  if (sample?.fill)
    return { ...empty, mode: "markers", marker: { symbol: "square", size: 30, color: sample.fillcolor } };
  if (sample) return { ...empty, ...sample };
  const colorbar = {
    title: { text: plain(name), side: "right" },
    tickvals: [0, 1],
    ticktext: ends.map(plain),
    x: 1.02 + 0.1 * before.filter((entry) => entry.colorscale).length,
  };
  return {
    ...empty,
    mode: "markers",
    showlegend: false,
    marker: { color: [0], cmin: 0, cmax: 1, colorscale, colorbar },
  };
}
