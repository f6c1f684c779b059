// A Plotly 3-D surface. A constant `uirevision` keeps the camera where it was turned to.
import { element } from "../dom.js";
import { axisStyle, baseLayout, CONFIG, forPlotly, plain, visibleTraces, withPlotly } from "./plotly.js";

let hasWebGl;

// The same heights and paths, seen from above.
function asContours(figure, frame) {
  const flat = ({ type, x, y, z, colorscale, line, name }) =>
    type === "surface"
      ? {
          type: "contour",
          x,
          y,
          z,
          colorscale,
          ncontours: 20,
          colorbar: { title: { text: plain(figure.layout.zaxis.title.text) } },
        }
      : { type: "scatter", mode: "lines", x, y, name: plain(name), line: { ...line, width: line.width / 2 } };
  const axis = (name) => ({ ...axisStyle(figure.layout[name], frame.look), automargin: true });
  const layout = {
    ...baseLayout(frame),
    xaxis: axis("xaxis"),
    yaxis: axis("yaxis"),
    margin: { l: 0, r: 0, t: 6, b: 0 },
  };
  return [visibleTraces(figure, frame.hidden).map(flat), layout];
}

export class Surface {
  #latest;
  #drawing = false;
  #camera = { eye: { x: 1.15, y: -1.45, z: 0.95 }, center: { x: 0, y: 0, z: -0.18 } };

  constructor(parent) {
    this.plot = element("div", { class: "plot" });
    parent.append(this.plot);
  }

  // Slow without a GPU, so it skips to the newest frame and leaves the other figures their share.
  async draw(figure, frame) {
    this.#latest = [figure, frame];
    if (this.#drawing) return;
    this.#drawing = true;
    while (this.#latest) {
      const [next, began] = [this.#latest, performance.now()];
      this.#latest = null;
      await withPlotly((Plotly) => this.#react(Plotly, ...next));
      await new Promise((resume) => setTimeout(resume, Math.min(performance.now() - began, 100)));
    }
    this.#drawing = false;
  }

  dispose() {
    this.#latest = null;
    withPlotly((Plotly) => Plotly.purge(this.plot));
  }

  #react(Plotly, figure, frame) {
    hasWebGl ??= Boolean(document.createElement("canvas").getContext("webgl"));
    if (!hasWebGl) return Plotly.react(this.plot, ...asContours(figure, frame), CONFIG);
    const axes = Object.entries(figure.layout).map(([name, spec]) => [
      name,
      { ...axisStyle(spec, frame.look), showspikes: false, nticks: 5 },
    ]);
    const scene = {
      ...Object.fromEntries(axes),
      camera: structuredClone(this.#camera),
      aspectratio: { x: 1, y: 1, z: 0.65 },
    };
    const layout = { ...baseLayout(frame), scene, hovermode: false, margin: { l: 0, r: 0, t: 0, b: 0 } };
    return Plotly.react(this.plot, visibleTraces(figure, frame.hidden).map(forPlotly), layout, CONFIG);
  }
}
