// Views, presets, and the buttons that every lesson has.
import { openData } from "./dialogs/data.js";
import { openShare, sharedLink } from "./dialogs/share.js";
import { button, element, setText } from "./dom.js";
import { toggleFullScreen } from "./presenter.js";

const SEEDS = 1_000_000;

export class Toolbar {
  #view;
  #reply;
  #seed = 0;
  #showData;

  // `banner` stands in for the page's heading while presenting.
  constructor(stage, banner) {
    const { lesson, live } = stage;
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
      { "aria-label": "Presets", onchange: () => stage.show(this.presets.value.slice(1)) },
      element("option", { value: "", disabled: true }, "Presets"),
      ...groups,
    );
    this.newSeed = button("New seed", () => {
      this.#seed = (this.#seed + 1) % SEEDS;
      stage.change({ set: "seed", text: String(this.#seed) });
    });
    const reset = button("Reset", () => stage.reset(), { title: "Back to this view's defaults (R)" });
    this.data = button("Data", () => {
      this.#showData = openData(stage, ...Object.entries(this.#view.sources)[0]);
      this.#showData(this.#reply);
    });
    this.pin = button("Pin", () => stage.togglePin(), {
      title: "Keep this result in sight while the settings change (G)",
    });
    const copy = button("Copy link", () => this.#copy(copy, stage), { class: "at-desk" });
    const share = button("Share", () => this.#share(stage), {
      title: "QR code, pictures, numbers, a script, an offline page",
    });
    const present = () => {
      stage.presenter.set({ on: true });
      if (!document.fullscreenElement) toggleFullScreen();
    };
    this.data.classList.add("at-desk");
    const tools = [
      live ? this.data : null,
      this.pin,
      ...(live ? [copy, share, button("Present", present, { class: "at-desk" })] : []),
      button("?", () => stage.help(), { "aria-label": "Keys and help" }),
      live ? button("✕", () => stage.leave(), { class: "on-stage", "aria-label": "Leave the presentation" }) : null,
    ];
    this.node = element(
      "div",
      { class: "toolbar", inert: true },
      banner ??
        element(
          "div",
          { class: "banner on-stage" },
          element("strong", {}, lesson.title),
          element("span", {}, lesson.question),
        ),
      element(
        "div",
        { class: "tabs at-desk", role: "group", "aria-label": "Views", hidden: this.tabs.length < 2 },
        ...this.tabs,
      ),
      element("div", { class: "actions at-desk" }, this.presets, this.newSeed, reset),
      element("div", { class: "tools" }, ...tools),
    );
  }

  show(view, reply) {
    const { query, values } = reply;
    this.#view = view;
    this.#reply = reply;
    this.#seed = Number(values.seed);
    this.node.inert = false;
    for (const tab of this.tabs) tab.ariaPressed = String(tab.dataset.view === view.name);
    this.presets.value = view.presets.some((preset) => preset.query === query) ? `?${query}` : "";
    this.newSeed.hidden = !view.seeded;
    this.newSeed.title = `Other noise and other starting weights. This is seed ${values.seed}.`;
    const [source] = Object.keys(view.sources);
    this.data.hidden = !source;
    setText(this.data, source === "picture" ? "Picture" : "Data");
    if (document.querySelector("dialog[open]")) this.#showData?.(reply);
  }

  #share(stage) {
    openShare(stage, { view: this.#view, values: this.#reply.values });
  }

  // Where there is a caution to read, or no clipboard (over plain HTTP), the dialog shows the link.
  async #copy(source, stage) {
    try {
      await navigator.clipboard.writeText(sharedLink(stage).href);
    } catch {
      return this.#share(stage);
    }
    if (Object.keys(this.#view.sources).some((name) => this.#reply.values[name] === "upload")) this.#share(stage);
    source.textContent = "Copied";
    setTimeout(() => (source.textContent = "Copy link"), 1500);
  }
}
