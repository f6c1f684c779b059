// The scene's figures in their grid, each with its title and legend, redrawn only when it changes.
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

class Panel {
  #drawn = [];
  #size = null;

  constructor(name, kind, gesture, hand, onresize) {
    this.kind = kind;
    const report = (details) => hand.change({ figure: name, replay: gesture?.replay, ...details });
    this.title = element("strong");
    this.legend = new Legend((text) => hand.change({ set: "hide", text }));
    this.body = element("div", { class: "picture" });
    this.picture = new PICTURES[kind](this.body, { interactive: Boolean(gesture), report });
    const hint = gesture?.label ? element("span", { class: "hint" }, gesture.label) : null;
    const caption = element("figcaption", {}, element("div", {}, this.title, hint), this.legend.node);
    this.node = element("figure", { "data-figure": name }, caption, this.body);
    this.node.style.gridArea = name;
    if (gesture && this.picture.locate) watchPointer(this.body, this.picture, report, hand.hold);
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

  draw(position, look, hide, held) {
    const state = [this.figure, this.animated && position, look, hide, this.#size, held && this.picture.frozen];
    if (state.every((part, index) => part === this.#drawn[index])) return;
    const figure = look.dress(atFrame(this.figure, position));
    const hidden = new Set(hide.split("|").filter(Boolean));
    setText(this.title, figure.title);
    this.legend.show(figure.legend, hidden, look);
    if (this.#size?.width > 0 && this.#size.height > 0)
      this.picture.draw(figure, { ...this.#size, look, hidden, held });
    this.#drawn = state.with(-1, held && this.picture.frozen);
  }

  remove() {
    this.resizing.disconnect();
    this.picture.dispose?.();
    this.node.remove();
  }
}

export class Panels {
  #panels = new Map();
  #failure = element("p", { class: "failure", role: "alert", hidden: true });
  node = element("div", { class: "panels" }, this.#failure);

  constructor(hand, onresize) {
    Object.assign(this, { hand, onresize });
  }

  // A figure that is null has not changed.
  load({ figures, layout, columns, rows }, gestures) {
    for (const [name, panel] of this.#panels) {
      if (figures[name] === null || figures[name]?.kind === panel.kind) continue;
      panel.remove();
      this.#panels.delete(name);
    }
    for (const [name, figure] of Object.entries(figures)) {
      if (!figure) continue;
      if (!this.#panels.has(name)) {
        this.#panels.set(name, new Panel(name, figure.kind, gestures[name], this.hand, this.onresize));
        this.node.append(this.#panels.get(name).node);
      }
      this.#panels.get(name).load(figure);
    }
    const areas = (layout || Object.keys(figures).join(" ")).split("/");
    const tracks = (sizes) => sizes.map((size) => `minmax(0, ${100 * size}fr)`).join(" ");
    Object.assign(this.node.style, {
      gridTemplateAreas: areas.map((row) => `"${row}"`).join(" "),
      gridTemplateColumns: tracks(columns),
      gridTemplateRows: tracks(rows),
    });
  }

  draw(...state) {
    for (const panel of this.#panels.values()) panel.draw(...state);
  }

  rest() {
    for (const panel of this.#panels.values()) panel.picture.rest?.();
  }

  // In place of the figures, which would otherwise show some other settings' result.
  fail(sentence) {
    this.#failure.hidden = !sentence;
    setText(this.#failure, sentence ?? "");
  }

  clear() {
    for (const panel of this.#panels.values()) panel.remove();
    this.#panels.clear();
  }
}
