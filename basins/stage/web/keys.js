// The keyboard, and a clicker, which sends PageUp and PageDown.
import { toggleFullScreen } from "./presenter.js";

export function watchKeys(stage, signal) {
  let clicked = false; // whether the focus got where it is by the pointer
  addEventListener("pointerdown", () => (clicked = true), { capture: true, signal });
  const listener = (event) => {
    const { target, key } = event;
    if (key === "Tab") clicked = false;
    const turning = key === "PageDown" || key === "PageUp";
    const typing = target.matches?.('textarea, select, input[type="text"], [contenteditable]');
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (typing && !turning) return;
    const { player, presenter } = stage;
    // On an ordinary page Space scrolls, or presses the button that has the focus.
    const pressesButton = target.matches?.('button, summary, a, input[type="checkbox"]') && !clicked;
    const spaceIsFree = !pressesButton && (presenter.on || stage.root.contains(target));
    const action = {
      " ": spaceIsFree && (() => player.toggle()),
      ".": () => player.step(1),
      ",": () => player.step(-1),
      r: () => stage.reset(),
      g: () => stage.togglePin(),
      p: () => presenter.set({ on: !presenter.on }),
      f: toggleFullScreen,
      "?": () => stage.help(),
      Escape: presenter.on && (() => stage.leave()),
      PageDown: presenter.on && (() => stage.turn(1)),
      PageUp: presenter.on && (() => stage.turn(-1)),
    }[key.length === 1 ? key.toLowerCase() : key];
    if (!action) return;
    // Streamlit has keys of its own, and a focused slider would take PageDown.
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  };
  addEventListener("keydown", listener, { capture: true, signal });
}
