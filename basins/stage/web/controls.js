// A view's controls, built from its declaration. Values are texts, exactly as in a link.
import { button, element } from "./dom.js";

function slider({ name, label, stops }, hand) {
  const set = (text, key) => hand.change({ set: name, text, key });
  const typed = element("input", {
    type: "text",
    "aria-label": `${label}, typed`,
    "data-typed": name,
    spellcheck: "false",
  });
  const range = element("input", { type: "range", "data-setting": name, "aria-label": label, max: stops.length - 1 });
  const display = (text) => {
    typed.value = range.ariaValueText = text;
    typed.edited = false;
    range.style.setProperty("--filled", `${(100 * range.value) / range.max}%`);
  };
  range.oninput = () => {
    display(stops[range.value]);
    set(stops[range.value], name);
  };
  range.onpointerdown = () => {
    hand.hold(true);
    const released = new AbortController();
    const release = () => {
      released.abort();
      hand.hold(false);
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: released.signal });
  };
  typed.oninput = () => (typed.edited = true);
  typed.onchange = () => {
    typed.edited = false;
    set(typed.value.trim());
  };
  const show = (text) => {
    if (typed.edited) return;
    const distances = stops.map((stop) => Math.abs(stop - text));
    range.value = distances.indexOf(Math.min(...distances));
    display(text);
  };
  return { show, parts: [element("span", {}, label), typed, range] };
}

function choice({ name, label, options }, hand) {
  const select = element(
    "select",
    { "data-setting": name, "aria-label": label, onchange: () => hand.change({ set: name, text: select.value }) },
    ...options.map(([value, text]) => new Option(text, value)),
  );
  return { show: (text) => (select.value = text), parts: [element("span", {}, label), select] };
}

function toggle({ name, label }, hand) {
  const onchange = () => hand.change({ set: name, text: box.checked ? "1" : "0" });
  const box = element("input", { type: "checkbox", "data-setting": name, onchange });
  return { show: (text) => (box.checked = text === "1"), parts: [element("label", {}, box, label)] };
}

function several({ name, label, options }, hand) {
  const flip = ({ target }) => {
    target.ariaPressed = String(target.ariaPressed !== "true");
    const chosen = chips.filter((chip) => chip.ariaPressed === "true").map((chip) => chip.value);
    if (chosen.length) hand.change({ set: name, text: chosen.join(",") });
    else target.ariaPressed = "true";
  };
  const chips = options.map(([value, text]) => button(text, flip, { value }));
  const show = (text) => chips.forEach((chip) => (chip.ariaPressed = String(text.split(",").includes(chip.value))));
  const group = element("div", { role: "group", "aria-label": label, "data-setting": name }, ...chips);
  return { show, parts: [element("span", {}, label), group] };
}

const BUILDERS = { slider, choice, toggle, several };

export class Controls {
  node = element("div", { class: "controls" });
  #controls = [];

  constructor(hand) {
    this.hand = hand;
  }

  get liveSliders() {
    const sliders = this.#controls.filter(({ type, node }) => type === "slider" && !node.disabled);
    return sliders.toSorted((one, other) =>
      other.node.compareDocumentPosition(one.node) & Node.DOCUMENT_POSITION_FOLLOWING ? 1 : -1,
    );
  }

  // `main` names the controls in sight. The rest are folded away, or with `folds` off left out.
  build({ controls, buttons }, main, folds) {
    this.#controls = controls.map((declared) => {
      const { show, parts } = BUILDERS[declared.type](declared, this.hand);
      const node = element("fieldset", { class: `control ${declared.type}`, title: declared.help }, ...parts);
      return { ...declared, show, node, main: main.includes(declared.name) };
    });
    const shown = main.map((name) => this.#controls.find((control) => control.name === name).node);
    const folded = this.#controls.filter((control) => !control.main).map((control) => control.node);
    const actions = Object.entries(buttons).map(([name, { label, replay }]) =>
      button(label, () => this.hand.change({ button: name, replay })),
    );
    const more = element(
      "details",
      { hidden: !folds || !folded.length },
      element("summary", {}, "More settings"),
      ...folded,
    );
    more.ontoggle = () => more.open && this.node.scrollTo({ top: more.offsetTop });
    this.node.replaceChildren(
      ...shown,
      element("div", { class: "buttons", hidden: !actions.length }, ...actions),
      more,
    );
  }

  // A control whose newer value is still on its way keeps showing that.
  show(values, isPending) {
    for (const { name, when, show, node, main } of this.#controls) {
      if (!isPending(name)) show(values[name]);
      const applies = Object.entries(when).every(([other, texts]) => texts.includes(values[other]));
      node.disabled = !applies;
      node.hidden = !applies && !main;
    }
  }
}
