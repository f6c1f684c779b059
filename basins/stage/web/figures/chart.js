// A Plotly chart. Plotly needs 10-30 ms a redraw, so while things move the same traces are painted on a
// canvas, and so are axes that have changed. At rest Plotly has them back, with hover and zoom.
import { clamp, element, freshContext } from "../dom.js";
import { paintTraces, projection } from "./paint.js";
import { paintAxes } from "./paint-axes.js";
import { axisStyle, baseLayout, CONFIG, disposal, forPlotly, visibleTraces, withPlotly } from "./plotly.js";

const GRAB_PIXELS = 14;

export class Chart {
  frozen = false; // whether the axes are being held back from new limits
  #axes;
  #layoutKey;
  #plotlysKey; // the layout that Plotly last drew
  #traces = [];
  #resting = false;
  #free;

  constructor(parent, { interactive }) {
    this.interactive = interactive;
    this.plot = element("div", { class: "plot" });
    this.#free = disposal(this.plot);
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
    this.#layoutKey = JSON.stringify(layout);
    this.#resting = false;
    const outrun = this.#layoutKey !== this.#plotlysKey;
    this.parent.classList.add("moving");
    this.parent.classList.toggle("outrun", outrun);
    const context = freshContext(this.canvas, width, height);
    if (outrun) paintAxes(context, this.axes, this.#project(), look);
    paintTraces(context, this.#traces, this.#project(), look);
  }

  async rest() {
    if (this.#resting || !this.#layoutKey) return;
    this.#resting = true;
    await withPlotly((Plotly) => {
      if (!this.#resting) return;
      this.#plotlysKey = this.#layoutKey;
      // Plotly writes a zoom into the layout that it was given, so it gets a copy.
      return Plotly.react(this.plot, this.#traces.map(forPlotly), JSON.parse(this.#layoutKey), CONFIG);
    });
    if (this.#resting) this.parent.classList.remove("moving", "outrun");
  }

  // As on show: with the visitor's zoom, which lasts until an axis gets new limits.
  get axes() {
    const zoomed = (name) => {
      const [spec, plotlys] = [this.#axes[name], this.plot.layout?.[name]];
      return plotlys?.uirevision === String(spec.range) ? { ...spec, range: plotlys.range } : spec;
    };
    return { xaxis: zoomed("xaxis"), yaxis: zoomed("yaxis") };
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
    this.#resting = false;
    this.#free();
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

  #project() {
    return projection(this.axes, this.box);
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
