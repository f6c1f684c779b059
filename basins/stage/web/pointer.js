// Reports presses and drags on a picture, by pointer or by keyboard. `picture.locate` turns pixels
// into the figure's own terms.
import { clamp, element } from "./dom.js";

const DOUBLE_PRESS_MS = 350;
const DOUBLE_PRESS_PIXELS = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let gestures = 0;

export function watchPointer(node, picture, report, hold) {
  let drag = null;
  const send = () => report({ ...drag, path: [...drag.path] });
  const hand = {
    press(x, y, remove) {
      const found = drag ? null : picture.locate(x, y);
      if (!found) return false;
      const { point, ...target } = found;
      drag = { key: `gesture ${++gestures}`, path: [point], ...target, remove };
      hold(true);
      send();
      return true;
    },
    move(x, y) {
      const found = picture.locate(x, y, drag);
      if (!drag) return (node.style.cursor = found ? (found.cursor ?? "crosshair") : "");
      drag.path.push(found.point);
      send();
    },
    release() {
      if (!drag) return;
      drag = null;
      hold(false);
    },
  };
  node.classList.add("interactive");
  byPointer(node, hand);
  byKeyboard(node, hand);
}

function byPointer(node, hand) {
  let previous = { time: -Infinity };
  const pixels = (event) => {
    const { left, top } = node.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  node.oncontextmenu = (event) => event.preventDefault();
  node.onpointerdown = (event) => {
    const [x, y] = pixels(event);
    const soon = event.timeStamp - previous.time < DOUBLE_PRESS_MS;
    const double = soon && Math.hypot(x - previous.x, y - previous.y) < DOUBLE_PRESS_PIXELS;
    previous = { time: event.timeStamp, x, y };
    if (hand.press(x, y, double || event.button === 2 || event.shiftKey)) node.setPointerCapture(event.pointerId);
  };
  node.onpointermove = (event) => event.isPrimary && hand.move(...pixels(event));
  node.onlostpointercapture = hand.release;
}

// Arrows move a cursor (Shift for small steps). Enter presses, and again lets go. Delete removes.
function byKeyboard(node, hand) {
  const cursor = node.appendChild(element("div", { class: "cursor" }));
  let place = [0.5, 0.5];
  const pixels = () => [place[0] * node.clientWidth, place[1] * node.clientHeight];
  node.tabIndex = 0;
  node.onblur = hand.release;
  node.onkeydown = (event) => {
    if (event.target !== node) return;
    const step = event.shiftKey ? 2 : 10;
    if (ARROWS[event.key]) {
      const sizes = [node.clientWidth, node.clientHeight];
      place = place.map((share, axis) => clamp(share + (step * ARROWS[event.key][axis]) / sizes[axis], 0, 1));
      Object.assign(cursor.style, { left: `${100 * place[0]}%`, top: `${100 * place[1]}%` });
      hand.move(...pixels());
    } else if (event.key === "Enter") {
      if (!cursor.classList.toggle("pressed", hand.press(...pixels(), false))) hand.release();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      hand.press(...pixels(), true);
      hand.release();
    } else return;
    event.preventDefault();
  };
}
