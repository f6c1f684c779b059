// Views, presets, and the buttons that every lesson has.
import { button, element } from "./dom.js";

const SEEDS = 1_000_000;

export class Toolbar {
  #view;
  #seed = 0;

  constructor(lesson, stage) {
    this.tabs = lesson.views.map(({ name, title }) =>
      button(title, () => stage.change({ view: name }), { "data-view": name }),
    );
    const groups = lesson.views
      .filter((view) => view.presets.length)
      .map(({ title, presets }) =>
        element("optgroup", { label: title }, ...presets.map((preset) => new Option(preset.title, `?${preset.query}`))),
      );
    this.presets = element(
      "select",
      { "aria-label": "Presets", onchange: () => stage.open(this.presets.value.slice(1)) },
      element("option", { value: "", disabled: true }, "Presets"),
      ...groups,
    );
    this.newSeed = button("New seed", () => {
      this.#seed = (this.#seed + 1) % SEEDS;
      stage.change({ set: "seed", text: String(this.#seed) });
    });
    const reset = button("Reset", () => stage.open(`view=${this.#view.name}`), {
      title: "Back to this view's defaults",
    });
    const copy = button("Copy link", () => this.#copy(copy, new URL(`?${stage.link}`, location.href).href));
    this.node = element(
      "div",
      { class: "toolbar" },
      element(
        "div",
        { class: "tabs", role: "group", "aria-label": "Views", hidden: this.tabs.length < 2 },
        ...this.tabs,
      ),
      element("div", { class: "actions" }, this.presets, this.newSeed, reset, copy),
    );
  }

  show(view, { query, values }) {
    this.#view = view;
    this.#seed = Number(values.seed);
    for (const tab of this.tabs) tab.ariaPressed = String(tab.dataset.view === view.name);
    this.presets.value = view.presets.some((preset) => preset.query === query) ? `?${query}` : "";
    this.newSeed.hidden = !view.seeded;
    this.newSeed.title = `Other noise and other starting weights. This is seed ${values.seed}.`;
  }

  async #copy(source, link) {
    try {
      await navigator.clipboard.writeText(link);
      source.textContent = "Copied";
      setTimeout(() => (source.textContent = "Copy link"), 1500);
    } catch {
      prompt("Copy this link", link); // browsers offer no clipboard over plain HTTP
    }
  }
}
