// One figure with its title and legend, redrawn only when it changes.
import { atFrame, isAnimated } from "./decode.js";
import { element, setText } from "./dom.js";
import { Chart } from "./figures/chart.js";
import { Graph } from "./figures/graph.js";
import { Images } from "./figures/images.js";
import { Legend } from "./figures/legend.js";
import { Surface } from "./figures/surface.js";
import { Table } from "./figures/table.js";
import { watchPointer } from "./pointer.js";

const PICTURES = { chart: Chart, surface: Surface, images: Images, graph: Graph, table: Table };

// A chart's pinned curves and points stay under the new ones, faint and dotted.
function ghosts({ data }, now) {
  const same = (one, other) => other && String(one.x) === String(other.x) && String(one.y) === String(other.y);
  const colour = "@ink/0.45";
  const ghost = ({ name, x, y, upto, mode, marker }) => ({
    ...{ type: "scatter", name, x, y, upto, hoverinfo: "skip" },
    ...(mode === "markers"
      ? { mode, marker: { color: colour, size: marker.size, symbol: "circle-open", opacity: 1, line: { width: 1.5 } } }
      : { mode: "lines", line: { color: colour, width: 2, dash: "dot" } }),
  });
  const faint = (trace) => trace.type === "heatmap" || trace.mode === "text" || trace.line?.width < 2;
  return data.filter((trace, index) => !faint(trace) && !same(trace, now.data[index])).map(ghost);
}

const PINNED_ENTRY = { name: "Pinned", sample: { mode: "lines", line: { color: "@ink/0.45", width: 2, dash: "dot" } } };

export class Panel {
  #drawn = [];
  #size = null;
  #latest; // the figure at the frame on show, not yet dressed
  #pinned = null;
  #alongside;

  constructor(name, kind, gesture, hand, onresize) {
    Object.assign(this, { name, kind });
    const report = (details) => hand.change({ figure: name, replay: gesture?.replay, ...details });
    this.title = element("strong");
    this.legend = new Legend((text) => hand.change({ set: "hide", text }));
    this.body = element("div", { class: "picture", role: kind === "table" ? "group" : "img", "aria-label": name });
    this.picture = new PICTURES[kind](this.body, { interactive: Boolean(gesture), report });
    this.hint = gesture?.label ?? "";
    const hint = this.hint ? element("span", { class: "hint", title: this.hint }, this.hint) : null;
    hint?.classList.toggle("edits-points", Boolean(gesture.edits_points));
    const caption = element("figcaption", {}, element("div", {}, this.title, hint), this.legend.node);
    this.row = element("div", { class: "pictures" }, this.body);
    this.node = element("figure", { "data-figure": name }, caption, this.row);
    this.node.style.gridArea = name;
    if (gesture && this.picture.locate) {
      this.body.role = "application"; // so that a screen reader passes the arrow keys on
      watchPointer(this.body, this.picture, report, hand.hold);
    }
    this.resizing = new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      onresize();
    });
    this.resizing.observe(this.body);
  }

  load(figure) {
    this.figure = figure;
    this.animated = isAnimated(figure);
  }

  // Charts keep a ghost; grids and diagrams, where one would be unreadable, a copy alongside.
  pin(pinned) {
    this.#pinned = pinned ? this.#latest : null;
    this.#alongside?.node.remove();
    this.#alongside = null;
    if (!this.#pinned || !["images", "graph"].includes(this.kind)) return;
    const node = element("div", { class: "picture pinned", role: "img", "aria-label": "Pinned" });
    this.#alongside = { node, picture: new PICTURES[this.kind](node, {}) };
    this.row.append(node);
  }

  draw(position, look, hide, held) {
    const state = [
      this.figure,
      this.animated && position,
      look,
      hide,
      this.#size,
      this.#pinned,
      held && this.picture.frozen,
    ];
    if (state.every((part, index) => part === this.#drawn[index])) return;
    let shown = atFrame(this.figure, position);
    this.#latest = shown;
    if (this.#pinned && this.kind === "chart") {
      shown = {
        ...shown,
        data: [...ghosts(this.#pinned, shown), ...shown.data],
        legend: [...shown.legend, PINNED_ENTRY],
      };
    }
    const figure = look.dress(shown);
    const hidden = new Set(hide.split("|").filter(Boolean));
    this.onShow = { name: this.name, title: figure.title, figure: shown, look, hidden };
    setText(this.title, figure.title);
    this.legend.show(figure.legend, hidden, look);
    if (this.#size?.width > 0 && this.#size.height > 0) {
      const frame = { ...this.#size, look, hidden, held };
      this.picture.draw(figure, frame);
      this.#alongside?.picture.draw(look.dress(this.#pinned), frame);
    }
    this.#drawn = state.with(-1, held && this.picture.frozen);
  }

  rest(readouts) {
    this.picture.rest?.();
    if (!this.onShow) return;
    const { title, figure, hidden } = this.onShow;
    const axes = Object.values(figure.layout ?? {})
      .map((axis) => axis.title.text)
      .filter(Boolean);
    const layers = figure.legend.map((entry) => entry.name).filter((name) => !hidden.has(name));
    const parts = [
      title,
      axes.length && `Axes: ${axes.join(", ")}`,
      layers.length && `Shows: ${layers.join(", ")}`,
      readouts,
      this.hint,
    ];
    this.body.ariaLabel = `${parts.filter(Boolean).join(". ")}.`;
  }

  remove() {
    this.resizing.disconnect();
    this.picture.dispose?.();
    this.node.remove();
  }
}
