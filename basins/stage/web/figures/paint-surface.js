// Paints a Plotly surface and its paths on a canvas, through the same camera as Plotly's.
import { clamp } from "../dom.js";

const FIELD_OF_VIEW = Math.PI / 4;
export const ASPECT = { x: 1, y: 1, z: 0.65 };

const vector = ({ x, y, z }) => [x, y, z];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => a.map((part) => part / Math.hypot(...a));

// Gives a function from data to [pixel across, pixel down, distance].
export function viewThrough(camera, { xaxis, yaxis, zaxis }, { width, height }) {
  const eye = vector(camera.eye);
  const ahead = unit(minus(vector(camera.center), eye));
  const right = unit(cross(ahead, [0, 0, 1]));
  const up = cross(right, ahead);
  const focal = height / 2 / Math.tan(FIELD_OF_VIEW / 2);
  const inBox = (value, { range: [low, high], type }, side) =>
    side * (((type === "log" ? Math.log10(value) : value) - low) / (high - low) - 0.5);
  return (x, y, z) => {
    const box = [inBox(x, xaxis, ASPECT.x), inBox(y, yaxis, ASPECT.y), inBox(z, zaxis, ASPECT.z)];
    if (box.some((at, axis) => Math.abs(at) > 0.501 * vector(ASPECT)[axis])) return [NaN, NaN, NaN];
    const from = minus(box, eye);
    const distance = dot(from, ahead);
    return [
      width / 2 + (focal * dot(from, right)) / distance,
      height / 2 - (focal * dot(from, up)) / distance,
      distance,
    ];
  };
}

export function paintSheet(context, { x, y, z, colorscale, cmin, cmax }, layout, see, look) {
  paintFloor(context, layout, see, look);
  const heights = z.flatMap((row) => [...row].filter(Number.isFinite));
  const low = cmin ?? heights.reduce((a, b) => Math.min(a, b));
  const high = cmax ?? heights.reduce((a, b) => Math.max(a, b));
  const seen = z.map((row, j) => Array.from(row, (height, i) => see(x[i], y[j], height)));
  const tiles = [];
  for (let j = 1; j < y.length; j++) {
    for (let i = 1; i < x.length; i++) {
      const corners = [seen[j - 1][i - 1], seen[j - 1][i], seen[j][i], seen[j][i - 1]];
      const distance = corners[0][2] + corners[1][2] + corners[2][2] + corners[3][2];
      const level = Math.round((255 * ((z[j][i] + z[j - 1][i - 1]) / 2 - low)) / (high - low || 1));
      if (distance > 0) tiles.push({ corners, distance, level: clamp(level, 0, 255) });
    }
  }
  const shades = [];
  for (const { corners, level } of tiles.sort((a, b) => b.distance - a.distance)) {
    // Each tile reaches half a pixel past its corners, or the page would show through the seams.
    const [cx, cy] = [0, 1].map((axis) => (corners[0][axis] + corners[2][axis]) / 2);
    context.beginPath();
    for (const [px, py] of corners) context.lineTo(px + Math.sign(px - cx) / 2, py + Math.sign(py - cy) / 2);
    context.fillStyle = shades[level] ??= look.shade(colorscale, level);
    context.fill();
  }
}

// The floor's outline, with each axis's title beside its nearest edge.
function paintFloor(context, { xaxis, yaxis, zaxis }, see, look) {
  const along = ({ range: [low, high], type }, share) => {
    const place = low + share * (high - low);
    return type === "log" ? 10 ** place : place;
  };
  const at = (x, y, z = 0) => see(along(xaxis, x), along(yaxis, y), along(zaxis, z));
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  Object.assign(context, { strokeStyle: look.colours.muted, lineWidth: 1 });
  context.beginPath();
  for (const corner of corners) context.lineTo(...at(...corner).slice(0, 2));
  context.closePath();
  context.stroke();

  const least = (places, measure) => places.reduce((one, other) => (measure(other) < measure(one) ? other : one));
  const write = ({ title }, [x, y], [fromX, fromY]) => {
    const push = (3.6 * look.type) / (Math.hypot(x - fromX, y - fromY) || 1);
    context.fillText(title.text, x + push * (x - fromX), y + push * (y - fromY));
  };
  Object.assign(context, { font: look.font(400), fillStyle: look.colours.ink, textAlign: "center" });
  const distance = (place) => place[2];
  write(xaxis, least([at(0.5, 0), at(0.5, 1)], distance), at(0.5, 0.5));
  write(yaxis, least([at(0, 0.5), at(1, 0.5)], distance), at(0.5, 0.5));
  const posts = corners.map((corner) => at(...corner, 0.5));
  write(
    zaxis,
    least(posts, ([across]) => across),
    at(0.5, 0.5, 0.5),
  );
}
