// Nodes and weighted edges on a canvas.
import { clamp, element, freshContext } from "../dom.js";
import { arrowhead } from "./paint.js";

const GRAB_PIXELS = 9;
const lineCount = (texts) => Math.max(0, ...texts.map((text) => (text ? text.split("\n").length : 0)));

export class Graph {
  #centres = [];
  #segments = [];

  constructor(parent) {
    this.canvas = element("canvas");
    parent.append(this.canvas);
  }

  draw({ nodes, edges, equal }, { width, height, look }) {
    const context = freshContext(this.canvas, width, height);
    Object.assign(context, { font: look.font(500, look.type - 1), textAlign: "center", textBaseline: "middle" });
    Object.assign(this, { context, look, radius: nodes.radius, width, height });
    this.#centres = this.#place(nodes, equal);
    const pairs = new Set(edges.pairs.map(String));
    this.#segments = edges.pairs.map(([from, to]) => this.#segment(from, to, edges.arrows, pairs.has(`${to},${from}`)));
    this.#segments.forEach((segment, index) => this.#edge(segment, edges, index));
    context.setLineDash([]);
    this.#centres.forEach((centre, index) => this.#node(centre, nodes, index));
    this.#segments.forEach(([x0, y0, x1, y1], index) => {
      this.#text(edges.text[index], x0 + (x1 - x0) * edges.text_at, y0 + (y1 - y0) * edges.text_at, 0);
    });
  }

  locate(x, y, drag) {
    const point = [x / this.width, y / this.height];
    if (drag) return { point };
    const handle = this.#centres.findIndex(([cx, cy]) => Math.hypot(x - cx, y - cy) <= this.radius + 3);
    if (handle >= 0) return { point, handle, cursor: "pointer" };
    const distances = this.#segments.map(([x0, y0, x1, y1]) => {
      const along = clamp(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1), 0, 1);
      return Math.hypot(x - x0 - along * (x1 - x0), y - y0 - along * (y1 - y0));
    });
    const nearest = Math.min(...distances);
    return nearest < GRAB_PIXELS * this.look?.zoom
      ? { point, edge: distances.indexOf(nearest), cursor: "pointer" }
      : null;
  }

  #place({ at, above, below, radius }, equal) {
    const { type, zoom } = this.look;
    const words = [...above, ...below].flatMap((text) => text.split("\n"));
    // Room for labels comes in steps, so that changing numbers do not shake the nodes.
    const widest = Math.max(0, ...words.map((text) => Math.ceil(text.length / 6) * 1.5 * type));
    const side = Math.max(radius + 7 * zoom, widest);
    const [top, bottom] = [above, below].map((texts) => radius + 7 * zoom + 1.15 * type * lineCount(texts));
    let [across, down] = [this.width - 2 * side, this.height - top - bottom];
    if (equal) across = down = Math.min(across, down);
    const [left, upper] = [(this.width - across) / 2, top + (this.height - top - bottom - down) / 2];
    return at.map(([x, y]) => [left + x * across, upper + y * down]);
  }

  #segment(from, to, arrows, twoWay) {
    const [[x0, y0], [x1, y1]] = [this.#centres[from], this.#centres[to]];
    const length = Math.hypot(x1 - x0, y1 - y0) || 1;
    const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
    const [aside, short] = [arrows && twoWay ? 0.4 * this.radius : 0, arrows ? this.radius + 2 : 0];
    return [x0 - dy * aside, y0 + dx * aside, x1 - dy * aside - dx * short, y1 + dx * aside - dy * short];
  }

  #edge([x0, y0, x1, y1], { strengths, lit, widest, positive, negative, arrows }, index) {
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
      context.lineTo(x0 + (x1 - x0) * end, y0 + (y1 - y0) * end);
      context.stroke();
    };
    if (lit[index]) stroke(look.colour("focus/0.6"), width + 9 * look.zoom, []);
    if (!strength) return;
    stroke((strength > 0 ? positive : negative).color, width, strength > 0 ? [] : [9 * look.zoom, 4 * look.zoom]);
    if (!arrows) return;
    context.beginPath();
    for (const [dx, dy] of arrowhead(x1 - x0, y1 - y0)) context.lineTo(x1 + head * dx, y1 + head * dy);
    context.fill();
  }

  #node([x, y], { levels, colorscale, radius, lit, inside, above, below }, index) {
    const { context, look } = this;
    const level = levels[index];
    const pictured = typeof level !== "number";
    context.beginPath();
    if (pictured) context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fillStyle = look.colours.paper;
    context.fill();
    if (pictured) context.drawImage(look.bitmap(level, colorscale), x - radius, y - radius, 2 * radius, 2 * radius);
    else Object.assign(context, { fillStyle: look.shade(colorscale, level) }).fill();
    context.strokeStyle = lit[index] ? look.colours.focus : look.colours.muted;
    context.lineWidth = (1.5 + 2.5 * (lit[index] ?? 0)) * look.zoom;
    context.stroke();
    this.#text(inside[index], x, y, 0, pictured ? undefined : look.inkOn(colorscale, level));
    this.#text(above[index], x, y - radius - 3 * look.zoom, -1);
    this.#text(below[index], x, y + radius + 5 * look.zoom, 1);
  }

  // Centred on y, or wholly above (-1) or below (1) it. Without a colour: ink, on a halo of paper.
  #text(text, x, y, side, colour) {
    const { context, look } = this;
    const lines = text ? text.split("\n") : [];
    Object.assign(context, { fillStyle: colour ?? look.colours.ink, strokeStyle: look.colours.paper });
    Object.assign(context, { lineWidth: 6 * look.zoom, lineJoin: "round" });
    lines.forEach((line, row) => {
      const at = y + 1.1 * look.type * (row + 0.5 + (lines.length * (side - 1)) / 2);
      if (!colour) context.strokeText(line, x, at);
      context.fillText(line, x, at);
    });
  }
}
