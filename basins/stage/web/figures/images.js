// A gallery of cell grids on a canvas, as large as its panel allows.
import { clamp, element, freshContext } from "../dom.js";

const RULED_FROM_PIXELS = 9;

export class Images {
  #places = [];

  constructor(parent) {
    this.canvas = element("canvas");
    parent.append(this.canvas);
  }

  draw(figure, { width, height, look }) {
    const context = freshContext(this.canvas, width, height);
    const { levels, colorscale, captions, framed, ringed, dividers } = figure;
    this.#places = [];
    if (!levels.length) return;
    const [rows, columns] = [levels[0].length, levels[0][0].length];
    const captionLines = Math.max(0, ...captions.map((caption) => caption.split("\n").length));
    const { cell, places, pitch } = arrange(
      figure,
      [rows, columns],
      [width, height],
      captionLines * 1.2 * look.type,
      look,
    );
    Object.assign(this, { cell, rows, columns });
    this.#places = places;
    const [across, down] = [cell * columns, cell * rows];
    const outline = (colour, lineWidth, ...box) => {
      Object.assign(context, { strokeStyle: colour, lineWidth });
      context.strokeRect(...box);
    };
    const rule = (x, y, colour, atRows, atColumns) => {
      context.fillStyle = colour;
      for (const row of atRows) context.fillRect(x, y + row * cell - 0.5, across, 1);
      for (const column of atColumns) context.fillRect(x + column * cell - 0.5, y, 1, down);
    };
    Object.assign(context, { font: look.font(400, look.type - 1), textAlign: "center", textBaseline: "top" });
    places.forEach(([x, y], index) => {
      context.imageSmoothingEnabled = cell < 1;
      context.drawImage(look.bitmap(levels[index], colorscale), x, y, across, down);
      if (cell >= RULED_FROM_PIXELS) rule(x, y, look.colour("paper/0.5"), Array(rows).keys(), Array(columns).keys());
      rule(x, y, look.colours.muted, dividers, dividers);
      if (index === framed) outline(look.colours.focus, 4 * look.zoom, x - 2, y - 2, across + 4, down + 4);
      else outline(look.colour("muted/0.45"), 1, x - 0.5, y - 0.5, across + 1, down + 1);
      context.fillStyle = look.colours.ink;
      captions[index]?.split("\n").forEach((line, row) => {
        context.fillText(line, x + across / 2, y + down + (0.3 + 1.15 * row) * look.type, pitch - 4);
      });
    });
    if (ringed >= 0) {
      const [x, y] = places[0];
      outline(
        look.colours.focus,
        3 * look.zoom,
        x + (ringed % columns) * cell,
        y + Math.floor(ringed / columns) * cell,
        cell,
        cell,
      );
    }
  }

  locate(x, y, drag) {
    const inCells = ([left, top]) => [(x - left) / this.cell, (y - top) / this.cell];
    const inside = ([column, row]) => column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    const handle = drag ? Math.min(drag.handle, this.#places.length - 1) : this.#places.map(inCells).findIndex(inside);
    if (handle < 0) return drag && { point: drag.path[0] };
    const [column, row] = inCells(this.#places[handle]);
    return { handle, point: [clamp(column, 0, this.columns - 0.01), clamp(row, 0, this.rows - 0.01)] };
  }
}

function arrange({ levels, columns: fixed }, [rows, columns], [width, height], caption, look) {
  const count = levels.length;
  const gap = (count > 64 ? 4 : count > 24 ? 7 : 10) * look.zoom;
  const cellFor = (across) =>
    Math.min((width / across - gap) / columns, (height / Math.ceil(count / across) - gap - caption) / rows);
  const options = Array.from({ length: count }, (_, index) => index + 1);
  const widest = options.reduce((best, option) => (cellFor(option) >= cellFor(best) ? option : best));
  const across = fixed ?? Math.ceil(count / Math.ceil(count / widest)); // as many rows, evenly filled
  const cell = Math.max(0.05, cellFor(across));
  const pitch = caption ? Math.min(width / across, cell * columns + 7 * look.type) : cell * columns + gap;
  const drop = cell * rows + gap + caption;
  const left = (width - across * pitch + pitch - cell * columns) / 2;
  const top = (height - Math.ceil(count / across) * drop + gap) / 2;
  const place = (index) => [
    Math.round(left + (index % across) * pitch),
    Math.round(top + Math.floor(index / across) * drop),
  ];
  return { cell, pitch, places: options.map((option) => place(option - 1)) };
}
