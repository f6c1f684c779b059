// A modal dialog with a title, a line for what went wrong, and a way out.
import { button, element } from "../dom.js";

export function openDialog(parent, title, ...content) {
  const alert = element("p", { class: "problem", role: "alert" });
  const close = button("Close", () => dialog.close());
  const head = element("header", {}, element("h2", {}, title), close);
  const dialog = element("dialog", { "aria-label": title }, head, ...content, alert);
  dialog.onclose = () => dialog.remove();
  parent.append(dialog);
  dialog.showModal();
  return Object.assign(dialog, { complain: (sentence) => (alert.textContent = sentence) });
}

// A button for slow work: it shows that it is busy, and hands any refusal to `complain`.
export function workButton(label, work, complain, attributes) {
  const run = async () => {
    Object.assign(node, { disabled: true, textContent: `${label}…` });
    complain("");
    try {
      await work();
    } catch (error) {
      complain(error.message);
    }
    Object.assign(node, { disabled: false, textContent: label });
  };
  const node = button(label, run, attributes);
  return node;
}

export const row = (...parts) => element("div", { class: "row" }, ...parts);
