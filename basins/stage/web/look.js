// The current theme and type size, applied to figure specs that name their colours by meaning.
import { isData, mapValues } from "./decode.js";

const BASE_TYPE = 15;
const COLOUR_KEYS = new Set(["color", "fillcolor"]);
const LENGTH_KEYS = new Set(["width", "size", "radius", "widest"]);

let scratch; // one for all bitmaps, since a canvas is slow to make and to collect

const channels = (hex) => [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
const css = ([red, green, blue, alpha]) => `rgba(${red},${green},${blue},${alpha})`;

export class Look {
  #tables = new Map();

  // The theme is whichever suits the text colour that the page gives `node`.
  static of(node, palettes) {
    const style = getComputedStyle(node);
    const mode = Number(style.color.match(/[\d.]+/)[0]) > 128 ? "dark" : "light";
    return new Look(mode, palettes[mode], parseFloat(style.fontSize), style.fontFamily);
  }

  constructor(mode, colours, type, family) {
    Object.assign(this, { mode, colours, type, family, zoom: type / BASE_TYPE });
  }

  resized(type) {
    return new Look(this.mode, this.colours, type, `${this.family}, Arial, sans-serif`);
  }

  // Hands the colours to the style sheet.
  publish(node) {
    for (const [name, colour] of Object.entries(this.colours)) node.style.setProperty(`--${name}`, colour);
    node.style.colorScheme = this.mode;
  }

  equals(other) {
    return this.mode === other?.mode && this.type === other.type;
  }

  font(weight = 400, size = this.type) {
    return `${weight} ${size}px ${this.family}`;
  }

  colour(reference) {
    const [name, strength = 1] = reference.replace("@", "").split("/");
    return css([...channels(this.colours[name]), strength]);
  }

  // A spec with real colours, and lengths in step with the type size.
  dress(value, key) {
    if (key === "colorscale") return value.map(([at, reference]) => [at, this.colour(reference)]);
    if (COLOUR_KEYS.has(key) && typeof value === "string") return this.colour(value);
    if (LENGTH_KEYS.has(key)) return value.map?.((length) => length * this.zoom) ?? value * this.zoom;
    return isData(value) ? value : mapValues(value, (item, name) => this.dress(item, name));
  }

  // The 256 colours of a dressed scale, as RGBA bytes.
  table(scale) {
    const key = String(scale);
    if (!this.#tables.has(key)) {
      const stops = scale.map(([, colour]) => colour.match(/[\d.]+/g).map(Number));
      const mix = (_, index) => {
        const place = (Math.floor(index / 4) / 255) * (stops.length - 1);
        const below = Math.min(Math.floor(place), stops.length - 2);
        const [from, to] = [stops[below][index % 4], stops[below + 1][index % 4]];
        return (from + (to - from) * (place - below)) * (index % 4 === 3 ? 255 : 1);
      };
      this.#tables.set(key, Uint8ClampedArray.from({ length: 1024 }, mix));
    }
    return this.#tables.get(key);
  }

  shade(scale, level) {
    const [red, green, blue, alpha] = this.table(scale).subarray(4 * level, 4 * level + 4);
    return css([red, green, blue, alpha / 255]);
  }

  // Whichever of black and white reads better on that shade.
  inkOn(scale, level) {
    const [red, green, blue, alpha] = this.table(scale).subarray(4 * level, 4 * level + 4);
    if (alpha < 160) return this.colours.ink;
    return 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? "#11151c" : "#ffffff";
  }

  // Rows of levels as an image with one pixel a cell. It lasts until the next call.
  bitmap(rows, scale) {
    const [width, height] = [rows[0].length, rows.length];
    const colours = new Uint32Array(this.table(scale).buffer);
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    rows.forEach((row, y) => {
      for (let x = 0; x < width; x++) pixels[y * width + x] = colours[row[x]];
    });
    scratch ??= new OffscreenCanvas(width, height).getContext("2d");
    const { canvas } = scratch;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    scratch.putImageData(image, 0, 0);
    return canvas;
  }
}
