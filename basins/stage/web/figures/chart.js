// A Plotly chart. Plotly needs 10-30 ms a redraw, so while things move it keeps only the axes and
// the same traces are painted on a canvas over them. At rest it has them back, with hover and zoom.
import { clamp, element, freshContext } from "../dom.js";
import { paintTraces, projection } from "./paint.js";
import { axisStyle, baseLayout, CONFIG, forPlotly, visibleTraces, withPlotly } from "./plotly.js";

const GRAB_PIXELS = 14;

export class Chart {
  frozen = false; // whether the axes are being held back from new limits
  #axes;
  #layoutKey;
  #traces = [];
  #resting = false;

  constructor(parent, { interactive }) {
    this.interactive = interactive;
    this.plot = element("div", { class: "plot" });
    this.canvas = element("canvas");
    this.parent = parent;
    parent.append(this.plot, this.canvas);
  }

  draw(figure, frame) {
    const { width, height, look, hidden, held } = frame;
    this.#traces = visibleTraces(figure, hidden);
    this.#holdAxes(figure, held);
    this.box = plotBox(figure, this.#axes, frame);
    Object.assign(this, { look, units: figure.units });
    const { left, top, right, bottom } = this.box;
    const axis = (spec) => ({ ...axisStyle(spec, look), fixedrange: this.interactive, uirevision: String(spec.range) });
    const layout = {
      ...baseLayout(frame),
      margin: { l: left, t: top, r: width - right, b: height - bottom, autoexpand: false },
      xaxis: axis(this.#axes.xaxis),
      yaxis: axis(this.#axes.yaxis),
    };
    const key = JSON.stringify(layout);
    if (key !== this.#layoutKey) {
      this.#layoutKey = key;
      this.#react([]);
    }
    this.#resting = false;
    this.parent.classList.add("moving");
    paintTraces(freshContext(this.canvas, width, height), this.#traces, this.#project(), look);
  }

  async rest() {
    if (this.#resting || !this.#layoutKey) return;
    this.#resting = true;
    await this.#react(this.#traces.map(forPlotly));
    if (this.#resting) this.parent.classList.remove("moving");
  }

  locate(x, y, drag) {
    if (!this.box) return null;
    const { left, top, right, bottom } = this.box;
    const project = this.#project();
    const point = [project.x.invert(clamp(x, left, right)), project.y.invert(clamp(y, top, bottom))].map(
      (shown, axis) => (shown - this.units[axis].centre) / this.units[axis].scale,
    );
    if (drag) return { point };
    const handles = this.#traces.find((trace) => trace.handles);
    const distances = Array.from(handles?.x ?? [], (at, index) =>
      Math.hypot(project.x(at) - x, project.y(handles.y[index]) - y),
    );
    const nearest = Math.min(...distances.filter(Number.isFinite));
    if (nearest < GRAB_PIXELS * this.look.zoom) return { point, handle: distances.indexOf(nearest), cursor: "grab" };
    return x >= left && x <= right && y >= top && y <= bottom ? { point } : null;
  }

  dispose() {
    this.#layoutKey = null;
    withPlotly((Plotly) => Plotly.purge(this.plot));
  }

  #holdAxes({ layout, follow }, held) {
    const before = this.#axes;
    const keep = (name) => held && !follow[name] && before?.[name].type === layout[name].type;
    this.#axes = {
      xaxis: keep("xaxis") ? before.xaxis : layout.xaxis,
      yaxis: keep("yaxis") ? before.yaxis : layout.yaxis,
    };
    this.frozen = JSON.stringify(this.#axes) !== JSON.stringify(layout);
  }

  // Plotly writes a zoom into the layout that it was given, so it gets a copy.
  #react(data) {
    return withPlotly(
      (Plotly) => this.#layoutKey && Plotly.react(this.plot, data, JSON.parse(this.#layoutKey), CONFIG),
    );
  }

  #project() {
    return projection(this.plot.layout ?? this.#axes, this.box);
  }
}

function plotBox({ left, equal }, { xaxis, yaxis }, { width, height, look }) {
  const box = {
    left: left * look.zoom,
    top: 6 * look.zoom,
    right: width - 14 * look.zoom,
    bottom: height - (xaxis.title.text ? 44 : 24) * look.zoom,
  };
  if (equal) {
    const aspect = Math.abs((xaxis.range[1] - xaxis.range[0]) / (yaxis.range[1] - yaxis.range[0]));
    const spare = box.right - box.left - aspect * (box.bottom - box.top);
    if (spare > 0) Object.assign(box, { left: box.left + spare / 2, right: box.right - spare / 2 });
    else Object.assign(box, { top: box.top - spare / aspect / 2, bottom: box.bottom + spare / aspect / 2 });
  }
  return Object.fromEntries(Object.entries(box).map(([side, at]) => [side, Math.round(at)]));
}
