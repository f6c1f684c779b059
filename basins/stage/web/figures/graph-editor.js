// A box beside a graph's edge or node, in which its number can be typed.
import { button, clamp, element, setText } from "../dom.js";

const CARD = `position:absolute; display:flex; align-items:center; gap:0.4em; padding:0.2em 0.25em 0.2em 0.5em;
  border:2px solid var(--focus); border-radius:0.5em; background:var(--paper); white-space:nowrap; cursor:auto`;

export class GraphEditor {
  #target;

  constructor(parent, report) {
    const close = () => report({ remove: true });
    this.label = element("span");
    this.input = element("input", { type: "text", "data-editor": true, style: "-webkit-user-select:text" });
    this.input.onchange = () => {
      const text = this.input.value.trim();
      this.input.value = this.input.defaultValue; // until the scene confirms the new one
      report({ ...this.#target, column: 0, text });
    };
    // The picture around it would take presses and keys for gestures of its own.
    const handlers = {
      onpointerdown: (event) => event.stopPropagation(),
      onkeydown: (event) => {
        event.stopPropagation();
        if (event.key === "Escape") close();
      },
    };
    const shut = button("×", close, { "aria-label": "Close", style: "padding:0 0.4em" });
    this.node = element("div", { style: CARD, hidden: true, ...handlers }, this.label, this.input, shut);
    parent.append(this.node);
  }

  // Under the anchor, or over it where there is no room.
  show(editor, anchor, width, height) {
    this.node.hidden = !editor;
    if (!editor) return;
    const { label, text, edge, handle } = editor;
    this.#target = edge === null ? { handle } : { edge };
    setText(this.label, label);
    this.input.ariaLabel = label;
    if (this.input.defaultValue !== text) this.input.value = this.input.defaultValue = text;
    const [x, y, radius = 8] = anchor;
    const { offsetWidth: across, offsetHeight: down } = this.node;
    const top = y + radius + 6 + down < height ? y + radius + 6 : y - radius - 6 - down;
    Object.assign(this.node.style, { left: `${clamp(x - across / 2, 0, width - across)}px`, top: `${top}px` });
  }
}
