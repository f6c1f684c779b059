// A figure's legend. An entry for a layer is a button that shows or hides it in every figure.
import { button, element, freshContext, setText } from "../dom.js";
import { paintTraces } from "./paint.js";

function swatch(sample, look) {
  const [width, height] = [(sample.mode.includes("lines") ? 26 : 15) * look.zoom, 15 * look.zoom];
  const canvas = element("canvas", { style: `width:${width}px;height:${height}px`, "aria-hidden": "true" });
  let place = { x: [0, 1], y: [0.5, 0.5] };
  if (sample.fill) place = { x: [0, 0, 1, 1], y: [0.1, 0.9, 0.9, 0.1] };
  if (sample.mode === "markers") place = { x: [0.5], y: [0.5] };
  const project = { x: (x) => x * width, y: (y) => y * height, box: { left: 0, top: 0, right: width, bottom: height } };
  paintTraces(freshContext(canvas, width, height), [{ ...sample, ...place }], project, look);
  return canvas;
}

function ramp({ colorscale }) {
  const bar = element("span", { class: "ramp" });
  bar.style.background = `linear-gradient(to right, ${colorscale.map(([, colour]) => colour)})`;
  return [element("span", { class: "end" }), bar, element("span", { class: "end" })];
}

export class Legend {
  node = element("div", { class: "legend" });
  #shown;

  constructor(setHidden) {
    this.setHidden = setHidden;
  }

  // A ramp's ends change with every value of a slider, so they are rewritten in place.
  show(entries, hidden, look) {
    this.#build(
      entries.map(({ ends, ...entry }) => entry),
      hidden,
      look,
    );
    const ends = entries.flatMap((entry) => entry.ends ?? []);
    this.node.querySelectorAll(".end").forEach((node, index) => setText(node, ends[index]));
  }

  #build(entries, hidden, look) {
    const shown = JSON.stringify([entries, [...hidden], look.type]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const focused = [...this.node.children].indexOf(document.activeElement);
    this.node.replaceChildren(...entries.map((entry) => this.#entry(entry, hidden, look)));
    this.node.children[focused]?.focus();
  }

  #entry(entry, hidden, look) {
    const { name, layer, sample } = entry;
    const parts = sample ? [swatch(sample, look), name] : [name, ...ramp(entry)];
    if (!layer) return element("span", {}, ...parts);
    const flip = () => {
      if (!hidden.delete(name)) hidden.add(name);
      this.setHidden([...hidden].join("|"));
    };
    const node = button("", flip, {
      "aria-pressed": String(!hidden.has(name)),
      "data-layer": name,
      title: "Show or hide",
    });
    node.append(...parts);
    return node;
  }
}
