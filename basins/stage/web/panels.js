// The scene's figures, in their grid.
import { element, setText } from "./dom.js";
import { Panel } from "./panel.js";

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

  rest(readouts) {
    for (const panel of this.#panels.values()) panel.rest(readouts);
  }

  pin(pinned) {
    this.pinned = pinned;
    for (const panel of this.#panels.values()) panel.pin(pinned);
  }

  // The figures that can be saved as pictures, as they are on show.
  get pictures() {
    const drawn = [...this.#panels.values()].filter((panel) => panel.onShow && panel.kind !== "table");
    return drawn.map((panel) => ({ ...panel.onShow, layout: panel.picture.axes ?? panel.picture.plot?.layout }));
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
