// Paints the Plotly traces that `basins.figures.marks` makes, as Plotly would, on a canvas.
import { clamp } from "../dom.js";

const FAR = 1e5; // pixels; a canvas drops paths that stray much further
const DASHES = { solid: [], dot: [1, 1], dash: [3, 3], longdash: [5, 5], dashdot: [3, 1, 1, 1] };

const star = Array.from({ length: 10 }, (_, corner) => {
  const [radius, angle] = [corner % 2 ? 0.535 : 1.4, (corner * Math.PI) / 5];
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
});
const quarterTurns = (corners) =>
  [
    corners,
    corners.map(([x, y]) => [-y, x]),
    corners.map(([x, y]) => [-x, -y]),
    corners.map(([x, y]) => [y, -x]),
  ].flat();
const cross = quarterTurns([
  [1.2, -0.4],
  [1.2, 0.4],
  [0.4, 0.4],
]);

// Corners, for a radius of one.
const SYMBOLS = {
  square: quarterTurns([[1, 1]]),
  diamond: quarterTurns([[1.3, 0]]),
  "triangle-up": [
    [-1.155, 0.5],
    [1.155, 0.5],
    [0, -1],
  ],
  "triangle-down": [
    [-1.155, -0.5],
    [1.155, -0.5],
    [0, 1],
  ],
  cross,
  x: cross.map(([x, y]) => [(x - y) * Math.SQRT1_2, (x + y) * Math.SQRT1_2]),
  star,
};

function scale({ range: [low, high], type }, from, to) {
  const log = type === "log";
  const slope = (to - from) / (high - low);
  const toPixels = (value) =>
    value === null ? NaN : clamp(from + slope * ((log ? Math.log10(value) : value) - low), -FAR, FAR);
  toPixels.invert = (pixel) => (log ? 10 ** (low + (pixel - from) / slope) : low + (pixel - from) / slope);
  return toPixels;
}

export function projection({ xaxis, yaxis }, box) {
  return { x: scale(xaxis, box.left, box.right), y: scale(yaxis, box.bottom, box.top), box };
}

export function paintTraces(context, traces, project, look) {
  const { left, top, right, bottom } = project.box;
  context.save();
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
  context.lineJoin = "round";
  for (const trace of traces) if (trace.type === "heatmap") paintHeatmap(context, trace, project, look);
  for (const trace of traces) if (trace.type !== "heatmap") paintScatter(context, trace, project, look);
  context.restore();
}

function paintHeatmap(context, { x, y, z, zsmooth, colorscale }, project, look) {
  const edges = (centres, toPixels) => {
    const [first, last] = [toPixels(centres[0]), toPixels(centres.at(-1))];
    const cell = (last - first) / Math.max(1, centres.length - 1);
    return [first - cell / 2, cell];
  };
  const [[left, across], [bottom, up]] = [edges(x, project.x), edges(y, project.y)];
  context.save();
  context.imageSmoothingEnabled = Boolean(zsmooth);
  context.transform(across, 0, 0, up, left, bottom);
  context.drawImage(look.bitmap(z, colorscale), 0, 0);
  context.restore();
}

function paintScatter(context, trace, project, look) {
  const [x, y] = [Float64Array.from(trace.x, project.x), Float64Array.from(trace.y, project.y)];
  if (trace.fill || trace.mode.includes("lines")) {
    context.beginPath();
    let joined = false;
    for (let index = 0; index < x.length; index++) {
      const present = !Number.isNaN(x[index] + y[index]);
      if (present) context[joined ? "lineTo" : "moveTo"](x[index], y[index]);
      joined = present;
    }
    if (trace.fill) {
      context.fillStyle = trace.fillcolor;
      context.fill();
    } else {
      const { color, width, dash } = trace.line;
      Object.assign(context, { strokeStyle: color, lineWidth: width });
      context.setLineDash(DASHES[dash].map((length) => length * Math.max(width, 3)));
      context.stroke();
      context.setLineDash([]);
    }
  }
  if (trace.mode.includes("markers")) paintMarkers(context, x, y, trace.marker, look);
  if (trace.mode === "text") paintText(context, x, y, trace, look);
}

function paintMarkers(context, x, y, { color, colorscale, size, symbol, line }, look) {
  const hollow = symbol.endsWith("-open");
  const shape = SYMBOLS[symbol.replace("-open", "")];
  Object.assign(context, { lineWidth: line?.width, strokeStyle: line?.color });
  const paint = hollow ? "strokeStyle" : "fillStyle";
  if (!colorscale) context[paint] = color;
  for (let index = 0; index < x.length; index++) {
    const radius = (size[index] ?? size) / 2;
    if (!(radius > 0) || Number.isNaN(x[index] + y[index])) continue;
    const corners = symbol === "arrow" ? arrowhead(x[index] - x[index - 1], y[index] - y[index - 1]) : shape;
    context.beginPath();
    if (corners) for (const [dx, dy] of corners) context.lineTo(x[index] + radius * dx, y[index] + radius * dy);
    else context.arc(x[index], y[index], radius, 0, 2 * Math.PI);
    context.closePath();
    if (colorscale) context[paint] = look.shade(colorscale, color[index]);
    if (!hollow) context.fill();
    if (line?.width) context.stroke();
  }
}

// Corners of a head whose tip is at the origin, pointing along (dx, dy).
export function arrowhead(dx, dy) {
  const length = Math.hypot(dx, dy) || 1;
  const [along, across] = [dx / length, dy / length];
  return [
    [0, 0],
    [-2 * along - across, -2 * across + along],
    [-2 * along + across, -2 * across - along],
  ];
}

function paintText(context, x, y, { text, textfont, textposition }, look) {
  const [vertical, horizontal] = textposition.split(" ");
  Object.assign(context, {
    font: look.font(400, textfont.size),
    fillStyle: textfont.color,
    textAlign: { left: "right", center: "center", right: "left" }[horizontal],
    textBaseline: "alphabetic",
  });
  const drop = textfont.size * { top: -0.25, middle: 0.25, bottom: 0.75 }[vertical];
  text.forEach((words, index) => context.fillText(words, x[index], y[index] + drop));
}
