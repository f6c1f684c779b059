// Nodes and weighted edges on a canvas.
import { clamp, element, freshContext } from "../dom.js";
import { GraphEditor } from "./graph-editor.js";
import { arrowhead } from "./paint.js";

const GRAB_PIXELS = 9;
const BUTTON_RADIUS = 11;
const lineCount = (texts) => Math.max(0, ...texts.map((text) => (text ? text.split("\n").length : 0)));
const each = (values, index) => values[index] ?? values;

// The point at a share of the way along an edge. A curved edge leaves and arrives level.
function along({ ends: [x0, y0, x1, y1], curved }, s) {
  const [across, down] = curved ? [1.5 * s * (1 - s) + s ** 3, s * s * (3 - 2 * s)] : [s, s];
  return [x0 + (x1 - x0) * across, y0 + (y1 - y0) * down];
}

function distanceTo(segment, x, y) {
  const pieces = segment.curved ? 10 : 1;
  const distances = Array.from({ length: pieces }, (_, piece) => {
    const [[x0, y0], [x1, y1]] = [along(segment, piece / pieces), along(segment, (piece + 1) / pieces)];
    const share = clamp(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1), 0, 1);
    return Math.hypot(x - x0 - share * (x1 - x0), y - y0 - share * (y1 - y0));
  });
  return Math.min(...distances);
}

export class Graph {
  #centres = [];
  #radii = [];
  #segments = [];
  #buttons = [];

  constructor(parent, { report } = {}) {
    this.canvas = element("canvas");
    parent.append(this.canvas);
    this.editor = report && new GraphEditor(parent, report);
  }

  draw({ nodes, edges, equal, buttons, editor }, { width, height, look }) {
    const context = freshContext(this.canvas, width, height);
    Object.assign(context, { font: look.font(500, look.type - 1), textAlign: "center", textBaseline: "middle" });
    Object.assign(this, { context, look, width, height, pictured: typeof nodes.levels[0] !== "number" });
    this.#place(nodes, equal, buttons);
    const pairs = new Set(edges.pairs.map(String));
    this.#segments = edges.pairs.map(([from, to]) => this.#segment(from, to, edges, pairs.has(`${to},${from}`)));
    this.#segments.forEach((segment, index) => this.#edge(segment, edges, index));
    context.setLineDash([]);
    this.#centres.forEach((centre, index) => this.#node(centre, nodes, index));
    this.#segments.forEach((segment, index) => {
      this.#label(edges.text[index], ...along(segment, each(edges.text_at, index)));
    });
    this.#buttons.forEach((centre, index) => this.#button(centre, buttons[index].label));
    this.editor?.show(editor, editor && this.#anchor(editor), width, height);
  }

  locate(x, y, drag) {
    const point = [x / this.width, y / this.height];
    if (drag) return { point };
    const handle = [...this.#centres, ...this.#buttons].findIndex(([cx, cy], index) => {
      const distance = this.pictured ? Math.max(Math.abs(x - cx), Math.abs(y - cy)) : Math.hypot(x - cx, y - cy);
      return distance <= (this.#radii[index] ?? BUTTON_RADIUS * this.look.zoom) + 2;
    });
    if (handle >= 0) return { point, handle, cursor: "pointer" };
    const distances = this.#segments.map((segment) => distanceTo(segment, x, y));
    const nearest = Math.min(...distances);
    return nearest < GRAB_PIXELS * this.look?.zoom
      ? { point, edge: distances.indexOf(nearest), cursor: "pointer" }
      : null;
  }

  #place({ at, above, below, before, radius: radii }, equal, buttons) {
    const { type, zoom } = this.look;
    const wanted = at.map((_, index) => each(radii, index));
    const radius = Math.max(...wanted);
    const words = [...above, ...below].flatMap((text) => text.split("\n"));
    // Room for labels comes in steps, so that changing numbers do not shake the nodes.
    const widest = Math.max(0, ...words.map((text) => Math.ceil(text.length / 6) * 1.5 * type));
    const side = Math.max(radius + 7 * zoom, widest);
    const margin = 0.45 * type * Math.max(0, ...before.map((text) => text.length));
    // Where sizes differ, only the outermost nodes need room at the top and the bottom.
    const [highest, lowest] = [Math.min, Math.max].map((end) => end(...at.map(([, y]) => y)));
    const reach = (y) => Math.max(...wanted.filter((_, index) => at[index][1] === y)) + 7 * zoom;
    const strip = buttons.length ? 2.5 * BUTTON_RADIUS * zoom : 0;
    const top = strip + reach(highest) + 1.15 * type * lineCount(above);
    const bottom = reach(lowest) + 1.15 * type * lineCount(below);
    let [across, down] = [this.width - 2 * side - margin, this.height - top - bottom];
    if (equal) across = down = Math.min(across, down);
    const [left, upper] = [(this.width + margin - across) / 2, top + (this.height - top - bottom - down) / 2];
    this.#centres = at.map(([x, y]) => [left + x * across, upper + y * down]);
    this.#buttons = buttons.map(({ x, shift }) => [left + x * across + 2.5 * shift * BUTTON_RADIUS * zoom, strip / 2]);
    const shrink = this.pictured ? this.#roomFor(wanted) : 1;
    this.#radii = wanted.map((size) => size * shrink);
  }

  // The share of their size at which no two pictures overlap.
  #roomFor(radii) {
    let room = 1;
    this.#centres.forEach(([x0, y0], first) => {
      this.#centres.slice(0, first).forEach(([x1, y1], second) => {
        const gap = Math.max(0.75 * Math.abs(x1 - x0), 0.92 * Math.abs(y1 - y0));
        room = Math.min(room, gap / (radii[first] + radii[second]));
      });
    });
    return room;
  }

  #segment(from, to, { arrows, curved }, twoWay) {
    const [[x0, y0], [x1, y1]] = [this.#centres[from], this.#centres[to]];
    const radius = this.#radii[to];
    if (curved) return { ends: [x0 + this.#radii[from], y0, x1 - radius, y1], curved };
    const length = Math.hypot(x1 - x0, y1 - y0) || 1;
    const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
    const [aside, short] = [arrows && twoWay ? 0.4 * radius : 0, arrows ? radius + 2 : 0];
    return { ends: [x0 - dy * aside, y0 + dx * aside, x1 - dy * aside - dx * short, y1 + dx * aside - dy * short] };
  }

  #anchor({ edge, handle }) {
    if (edge !== null) return along(this.#segments[edge], 0.5);
    const [x, y] = this.#centres[handle];
    return [x, y, this.#radii[handle]];
  }

  #edge({ ends: [x0, y0, x1, y1], curved }, { strengths, lit, widest, positive, negative, arrows }, index) {
    const { context, look } = this;
    const strength = strengths[index];
    const width = look.zoom * 0.6 + Math.abs(strength || 0) * widest;
    const head = arrows ? 3.5 * look.zoom + 0.7 * width : 0;
    const end = 1 - (1.6 * head) / (Math.hypot(x1 - x0, y1 - y0) || 1);
    const stroke = (strokeStyle, lineWidth, dashes) => {
      Object.assign(context, { strokeStyle, lineWidth, fillStyle: strokeStyle });
      context.setLineDash(dashes);
      context.beginPath();
      context.moveTo(x0, y0);
      if (curved) context.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
      else context.lineTo(x0 + (x1 - x0) * end, y0 + (y1 - y0) * end);
      context.stroke();
    };
    if (lit[index]) stroke(look.colour("focus/0.6"), width + 9 * look.zoom, []);
    if (!strength) return;
    // Curves come in dense bundles, where the weak ones must give way.
    if (curved) context.globalAlpha = Math.min(0.85, 0.2 + 1.3 * Math.abs(strength));
    stroke((strength > 0 ? positive : negative).color, width, strength > 0 ? [] : [9 * look.zoom, 4 * look.zoom]);
    context.globalAlpha = 1;
    if (!arrows) return;
    context.beginPath();
    for (const [dx, dy] of arrowhead(x1 - x0, y1 - y0)) context.lineTo(x1 + head * dx, y1 + head * dy);
    context.fill();
  }

  #node([x, y], { levels, colorscale, lit, faded, inside, above, below, before }, index) {
    const { context, look, pictured } = this;
    const radius = this.#radii[index];
    const level = pictured ? levels[index] : Math.round(levels[index]);
    const outline = new Path2D();
    if (pictured) outline.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, 3 * look.zoom);
    else outline.arc(x, y, radius, 0, 2 * Math.PI);
    context.fillStyle = look.colours.paper;
    context.fill(outline);
    context.globalAlpha = faded[index] ? 0.25 : 1;
    if (!pictured) Object.assign(context, { fillStyle: look.shade(colorscale, level) }).fill(outline);
    else if (typeof level[0] === "number") this.#curve(x, y, radius, level, colorscale);
    else context.drawImage(look.bitmap(level, colorscale), x - radius, y - radius, 2 * radius, 2 * radius);
    context.strokeStyle = lit[index] ? look.colours.focus : look.colours.muted;
    context.lineWidth = (1.5 + 2.5 * (lit[index] ?? 0)) * look.zoom;
    context.stroke(outline);
    context.globalAlpha = faded[index] ? 0.65 : 1;
    this.#text(inside[index], x, y, 0, pictured ? undefined : look.inkOn(colorscale, level));
    this.#text(above[index], x, y - radius - 3 * look.zoom, -1);
    this.#text(below[index], x, y + radius + 5 * look.zoom, 1);
    context.textAlign = "right";
    this.#text(before[index], x - radius - 5 * look.zoom, y, 0);
    Object.assign(context, { globalAlpha: 1, textAlign: "center" });
  }

  // A small graph of the levels, shaded towards the middle of the scale.
  #curve(x, y, radius, levels, colorscale) {
    const { context, look } = this;
    const path = new Path2D();
    levels.forEach((level, index) => {
      path.lineTo(x + radius * ((2 * index) / (levels.length - 1) - 1), y - 0.85 * radius * (level / 127.5 - 1));
    });
    const area = new Path2D(path);
    area.lineTo(x + radius, y);
    area.lineTo(x - radius, y);
    context.fillStyle = context.createLinearGradient(x, y + radius, x, y - radius);
    for (const [at, colour] of colorscale) context.fillStyle.addColorStop(at, colour);
    context.fill(area);
    Object.assign(context, { strokeStyle: look.colours.ink, lineWidth: 2 * look.zoom }).stroke(path);
  }

  // On a clear patch, so that an edge's dash is never read as a minus sign.
  #label(text, x, y) {
    if (!text) return;
    const { context, look } = this;
    const across = context.measureText(text.split("\n")[0]).width + 10 * look.zoom;
    Object.assign(context, { fillStyle: look.colours.paper, strokeStyle: look.colours.grid, lineWidth: look.zoom });
    context.beginPath();
    context.roundRect(x - across / 2, y - 0.6 * look.type, across, 1.15 * look.type, 4 * look.zoom);
    context.fill();
    context.stroke();
    this.#text(text, x, y, 0, text.includes("\n") ? undefined : look.colours.ink);
  }

  #button([x, y], label) {
    const { context, look } = this;
    const radius = BUTTON_RADIUS * look.zoom;
    Object.assign(context, { fillStyle: look.colours.panel, strokeStyle: look.colours.muted, lineWidth: look.zoom });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
    this.#text(label, x, y, 0, look.colours.ink);
  }

  // Centred on y, or wholly above (-1) or below (1) it. Without a colour: ink, on a halo of paper.
  #text(text, x, y, side, colour) {
    if (!text) return;
    const { context, look } = this;
    const lines = text.split("\n");
    Object.assign(context, { fillStyle: colour ?? look.colours.ink, strokeStyle: look.colours.paper });
    Object.assign(context, { lineWidth: 6 * look.zoom, lineJoin: "round" });
    lines.forEach((line, row) => {
      const at = y + 1.1 * look.type * (row + 0.5 + (lines.length * (side - 1)) / 2);
      if (!colour) context.strokeText(line, x, at);
      context.fillText(line, x, at);
    });
  }
}
