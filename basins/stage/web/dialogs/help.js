// The keys, and what a presentation shows.
import { element } from "../dom.js";
import { openDialog } from "./dialog.js";

const KEYS = [
  ["PageDown, PageUp", "Next and previous stop or preset, when presenting"],
  ["Space", "Play or pause"],
  [". and ,", "Step forward and back"],
  ["R", "Reset"],
  ["G", "Pin the result as a ghost, or unpin it"],
  ["P, Esc", "Start and leave the presentation"],
  ["F", "Full screen"],
  ["Arrows, Enter", "In a picture that has the focus: move the cursor, and press or let go"],
  ["?", "This help"],
];

export function openHelp(stage, view) {
  const { presenter } = stage;
  const tick = (label, checked, onchange, value) =>
    element("label", {}, element("input", { type: "checkbox", checked, onchange, value }), ` ${label}`);
  const choose = () => presenter.set({ controls: [...boxes.querySelectorAll(":checked")].map((box) => box.value) });
  const shown = presenter.controls ?? view.main;
  const boxes = element(
    "div",
    { class: "ticks" },
    ...view.controls.map(({ name, label }) => tick(label, shown.includes(name), choose, name)),
  );
  const equation = tick("The key equation", presenter.equation, ({ target }) =>
    presenter.set({ equation: target.checked }),
  );
  const keys = KEYS.map(([key, action]) =>
    element("tr", {}, element("th", { scope: "row" }, element("kbd", {}, key)), element("td", {}, action)),
  );
  openDialog(
    stage.root,
    "Keys and presenting",
    element(
      "div",
      { class: "halves" },
      element("table", { class: "keys" }, ...keys),
      element("div", {}, element("h3", {}, "Show when presenting"), stage.live ? equation : null, boxes),
    ),
  );
}
