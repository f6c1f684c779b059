// Reports presses and drags on a picture. `picture.locate` turns pixels into the figure's terms.
const DOUBLE_PRESS_MS = 350;
const DOUBLE_PRESS_PIXELS = 8;
let gestures = 0;

export function watchPointer(node, picture, report, hold) {
  let drag = null;
  let previous = { time: -Infinity };
  const pixels = (event) => {
    const { left, top } = node.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const send = () => report({ ...drag, path: [...drag.path] });

  node.classList.add("interactive");
  node.oncontextmenu = (event) => event.preventDefault();
  node.onpointerdown = (event) => {
    const [x, y] = pixels(event);
    const found = picture.locate(x, y);
    if (!found || drag) return;
    const double =
      event.timeStamp - previous.time < DOUBLE_PRESS_MS &&
      Math.hypot(x - previous.x, y - previous.y) < DOUBLE_PRESS_PIXELS;
    previous = { time: event.timeStamp, x, y };
    const { point, ...target } = found;
    drag = {
      key: `gesture ${++gestures}`,
      path: [point],
      ...target,
      remove: double || event.button === 2 || event.shiftKey,
    };
    node.setPointerCapture(event.pointerId);
    hold(true);
    send();
  };
  node.onpointermove = (event) => {
    if (drag) {
      drag.path.push(picture.locate(...pixels(event), drag).point);
      send();
    } else {
      const found = picture.locate(...pixels(event));
      node.style.cursor = found ? (found.cursor ?? "crosshair") : "";
    }
  };
  node.onlostpointercapture = () => {
    drag = null;
    hold(false);
  };
}
