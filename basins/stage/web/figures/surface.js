// A Plotly 3-D surface. Without a GPU Plotly manages five frames a second, so, as with charts, a
// canvas stands in for it while things move. Without WebGL there are contours in its place.
import { element, freshContext } from "../dom.js";
import { paintTraces } from "./paint.js";
import { ASPECT, paintSheet, viewThrough } from "./paint-surface.js";
import { axisStyle, baseLayout, CONFIG, disposal, forPlotly, plain, visibleTraces, withPlotly } from "./plotly.js";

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
  #resting = false;
  #free;
  #sheetKey = [];
  #sheet = element("canvas");
  #camera = { eye: { x: 1.15, y: -1.45, z: 0.95 }, center: { x: 0, y: 0, z: -0.18 } };

  constructor(parent) {
    Object.assign(this, { parent, plot: element("div", { class: "plot solid" }), canvas: element("canvas") });
    this.#free = disposal(this.plot);
    parent.append(this.plot, this.canvas);
    hasWebGl ??= Boolean(element("canvas").getContext("webgl"));
  }

  draw(figure, frame) {
    const first = !this.#latest;
    this.#latest = [figure, frame];
    this.#resting = false;
    if (!hasWebGl)
      return withPlotly((Plotly) => this.#latest && Plotly.react(this.plot, ...asContours(figure, frame), CONFIG));
    this.parent.classList.add("moving");
    this.#paint(figure, frame);
    if (first) this.rest(); // so that it can be turned even if a timeline is playing
  }

  async rest() {
    if (this.#resting || !this.#latest || !hasWebGl) return;
    this.#resting = true;
    await withPlotly((Plotly) => this.#latest && this.#react(Plotly, ...this.#latest));
    if (this.#resting) this.parent.classList.remove("moving");
    if (this.following || !this.plot.on) return;
    this.following = true;
    const turned = (change) => (this.#camera = change["scene.camera"] ?? this.#camera);
    for (const event of ["plotly_relayouting", "plotly_relayout"]) this.plot.on(event, turned);
  }

  dispose() {
    this.#latest = null;
    this.#free();
  }

  #paint(figure, frame) {
    const { width, height, look, hidden } = frame;
    const [sheet, ...paths] = visibleTraces(figure, hidden);
    const see = viewThrough(this.#camera, figure.layout, frame);
    const key = [sheet.z, this.#camera, look, width, height];
    if (key.some((part, index) => part !== this.#sheetKey[index])) {
      this.#sheetKey = key;
      paintSheet(freshContext(this.#sheet, width, height), sheet, figure.layout, see, look);
    }
    const context = freshContext(this.canvas, width, height);
    context.drawImage(this.#sheet, 0, 0, width, height);
    const flat = paths.map(({ x, y, z, ...style }) => {
      const seen = Array.from(x, (at, index) => see(at, y[index], z[index]));
      const line = style.line && { ...style.line, width: style.line.width / 2 };
      return { ...style, line, x: seen.map(([across]) => across), y: seen.map(([, down]) => down) };
    });
    const asPixels = (value) => value;
    paintTraces(
      context,
      flat,
      { x: asPixels, y: asPixels, box: { left: 0, top: 0, right: width, bottom: height } },
      look,
    );
  }

  #react(Plotly, figure, frame) {
    const axes = Object.entries(figure.layout).map(([name, spec]) => [
      name,
      { ...axisStyle(spec, frame.look), showspikes: false, nticks: 5 },
    ]);
    const scene = {
      ...Object.fromEntries(axes),
      camera: structuredClone(this.#camera),
      aspectratio: ASPECT,
      dragmode: "turntable",
    };
    const layout = { ...baseLayout(frame), scene, hovermode: false, margin: { l: 0, r: 0, t: 0, b: 0 } };
    return Plotly.react(this.plot, visibleTraces(figure, frame.hidden).map(forPlotly), layout, CONFIG);
  }
}
