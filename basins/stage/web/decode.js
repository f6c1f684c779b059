// Python's encoding back into arrays, and a figure's values at one frame of the timeline.
const TYPES = { f4: Float32Array, f8: Float64Array, i4: Int32Array, u1: Uint8Array };

class Frames {
  constructor({ frames, glide, at }) {
    Object.assign(this, { glide, rows: decode(at), shape: frames.shape });
    this.flat = frames.bdata && typed(frames);
    this.values = this.flat ? new Array(this.shape[0]) : decode(frames);
  }

  // Rows are cut on first use: a drag replaces a timeline long before most are shown.
  row(frame) {
    const wanted = this.rows ? this.rows[Math.min(frame, this.rows.length - 1)] : frame;
    const row = Math.min(wanted, this.values.length - 1);
    return this.flat ? (this.values[row] ??= cut(this.flat, this.shape, row)) : this.values[row];
  }

  at(position) {
    const frame = Math.floor(position);
    const share = position - frame;
    return this.glide && share ? between(this.row(frame), this.row(frame + 1), share) : this.row(frame);
  }
}

function between(from, to, share) {
  if (typeof from === "number") return Number.isFinite(to) ? from + (to - from) * share : from;
  return from.map((value, index) => between(value, to[index], share));
}

export function bytes(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const result = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) result[index] = text.charCodeAt(index);
  return result;
}

// Bytes of two values, sent as a bit each. It stands in for a typed array, and unpacks what is asked for.
class Bits {
  constructor({ bdata, shape, pair }) {
    this.packed = bytes(bdata);
    this.pair = pair;
    this.length = shape.reduce((product, size) => product * size);
  }

  subarray(begin, end) {
    const { packed } = this;
    const [low, high] = this.pair;
    const cells = new Uint8Array(end - begin);
    for (let at = begin; at < end; at++) cells[at - begin] = low + (high - low) * ((packed[at >> 3] >> (at & 7)) & 1);
    return cells;
  }
}

const typed = (array) => (array.dtype === "bit" ? new Bits(array) : new TYPES[array.dtype](bytes(array.bdata).buffer));

function cut(flat, [length, ...rest], row) {
  const size = flat.length / length;
  const part = flat.subarray(row * size, (row + 1) * size);
  return rest.length ? nested(part, rest) : part[0];
}

function nested(flat, shape) {
  return shape.length === 1 ? flat : Array.from({ length: shape[0] }, (_, row) => cut(flat, shape, row));
}

export function mapValues(value, change) {
  if (Array.isArray(value)) return value.map((item) => change(item));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, change(item, name)]));
}

export function decode(value) {
  if (value?.bdata) {
    const flat = typed(value);
    return nested(flat.subarray(0, flat.length), value.shape);
  }
  return value?.frames && "glide" in value ? new Frames(value) : mapValues(value, decode);
}

// Arrays of numbers hold no Frames, so they are not searched.
export const isData = (value) =>
  ArrayBuffer.isView(value) || (Array.isArray(value) && value.length > 0 && isData(value[0]));

export function atFrame(value, position) {
  if (value instanceof Frames) return value.at(position);
  return isData(value) ? value : mapValues(value, (item) => atFrame(item, position));
}

export function isAnimated(value) {
  if (value instanceof Frames) return true;
  return typeof value === "object" && value !== null && !isData(value) && Object.values(value).some(isAnimated);
}
