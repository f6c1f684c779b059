// The scene's named numbers.
import { element, setText } from "./dom.js";

function format({ value, decimals, percent }) {
  if (typeof value === "string") return value;
  if (!Number.isFinite(value)) return "–";
  const shown = percent ? 100 * value : value;
  const size = Math.abs(shown);
  let text;
  if (size >= 1e6 || (decimals == null && !percent && size > 0 && size < 1e-3)) text = shown.toExponential(1);
  else if (decimals != null || percent) text = shown.toFixed(decimals ?? 0);
  else text = size >= 99.95 || Number.isInteger(shown) ? shown.toFixed(0) : shown.toPrecision(3);
  return (
    text
      .replace(/^-(?=[0.]*$)/, "")
      .replace("e+", "e")
      .replaceAll("-", "−") + (percent ? "%" : "")
  );
}

export class Readouts {
  node = element("dl", { class: "readouts" });
  texts = {};
  #names;
  #rows = [];
  #pinned = {};

  pin(pinned) {
    this.#pinned = pinned ? this.texts : {};
  }

  get description() {
    return this.#rows.map(({ children: [term, value] }) => `${term.textContent} ${value.textContent}`).join("; ");
  }

  show(readouts) {
    this.texts = Object.fromEntries(Object.entries(readouts).map(([name, readout]) => [name, format(readout)]));
    const shown = Object.entries(readouts).filter(([, readout]) => readout.shown);
    const names = shown.map(([name]) => name).join();
    if (names !== this.#names) {
      this.#names = names;
      this.#rows = shown.map(([name]) => element("div", { "data-readout": name }, element("dt"), element("dd")));
      this.node.replaceChildren(...this.#rows);
    }
    shown.forEach(([name, { label, colour }], index) => {
      const [term, value] = this.#rows[index].children;
      setText(term, label);
      setText(value, this.texts[name]);
      const before = this.#pinned[name];
      if (before === undefined || before === this.texts[name]) delete value.dataset.pinned;
      else value.dataset.pinned = before;
      this.#rows[index].style.setProperty("--mark", colour ? `var(--${colour})` : "transparent");
    });
  }
}
