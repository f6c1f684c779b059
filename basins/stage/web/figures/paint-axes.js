// Paints a chart's axes on a canvas, with the ticks that Plotly will choose for them at rest.
const PIXELS_A_TICK = { x: 80, y: 40 };
const RAISED = { size: 0.7, by: 0.42 }; // an exponent, in ems

const numeral = (value) => String(Number(value.toPrecision(12))).replace("-", "−");

function multiples(step, [from, to]) {
  const slack = 1e-4 * Math.abs(to - from);
  const [first, last] = [
    Math.ceil((Math.min(from, to) - slack) / step),
    Math.floor((Math.max(from, to) + slack) / step),
  ];
  return Array.from({ length: Math.min(last - first + 1, 100) }, (_, index) => (first + index) * step);
}

function linearTicks({ range }, room) {
  const rough = Math.abs(range[1] - range[0]) / (Math.min(Math.max(room, 4), 9) + 1);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([2, 5].find((round) => round > rough / decade) ?? 10);
  const power = Math.floor(Math.log10(Math.max(...range.map(Math.abs))) + 0.01);
  return multiples(step, range).map((value) =>
    value && Math.abs(power) > 3
      ? { value, text: `${numeral(value / 10 ** power)}×10`, exponent: numeral(power) }
      : { value, text: numeral(value) },
  );
}

function logTicks({ range, dtick, exponentformat }) {
  const tick = (digit, power) => {
    const value = digit * 10 ** power;
    if (exponentformat === "none" || power === 0 || (power === 1 && digit === 1))
      return { value, text: numeral(value) };
    return { value, text: digit === 1 ? "10" : `${digit}x10`, exponent: numeral(power) };
  };
  if (dtick !== "D2") return multiples(dtick, range).map((power) => ({ ...tick(1, power), enlarged: true }));
  return multiples(1, [range[0] - 1, range[1]])
    .flatMap((power) => [1, 2, 5].map((digit) => tick(digit, power)))
    .filter(({ value }) => Math.log10(value) > range[0] - 1e-4 && Math.log10(value) < range[1] + 1e-4);
}

export function ticks(axis, direction, pixels) {
  if (axis.tickvals) {
    const within = ({ value }) => {
      const place = axis.type === "log" ? Math.log10(value) : value;
      return (place - axis.range[0]) * (place - axis.range[1]) <= 0;
    };
    return axis.tickvals.map((value, index) => ({ value, text: axis.ticktext[index] })).filter(within);
  }
  return axis.type === "log" ? logTicks(axis) : linearTicks(axis, pixels / PIXELS_A_TICK[direction]);
}

// `across` and `down` are the shares of the label's width and of an em by which it is moved. Returns its width.
function paintLabel(context, { text, exponent, enlarged }, x, y, [across, down], look) {
  const size = (look.type - 1) * (enlarged ? 1.25 : 1);
  const inSize = (share) => Object.assign(context, { font: look.font(400, share * size), fillStyle: look.colours.ink });
  const [raised, main] = [
    exponent ? inSize(RAISED.size).measureText(exponent).width : 0,
    inSize(1).measureText(text).width,
  ];
  const [start, baseline] = [x + across * (main + raised), y + down * size];
  context.fillText(text, start, baseline);
  if (exponent) inSize(RAISED.size).fillText(exponent, start + main, baseline - RAISED.by * size);
  return main + raised;
}

export function paintAxes(context, { xaxis, yaxis }, project, look) {
  const { left, top, right, bottom } = project.box;
  const gap = 0.8 + 0.2 * look.type;
  const rule = (colour, ...box) => Object.assign(context, { fillStyle: colour }).fillRect(...box);
  Object.assign(context, { textAlign: "left", textBaseline: "alphabetic" });
  for (const tick of ticks(xaxis, "x", right - left)) {
    if (xaxis.showgrid !== false) rule(look.colours.grid, project.x(tick.value) - 0.5, top, 1, bottom - top);
    paintLabel(context, tick, project.x(tick.value), bottom + gap, [-0.5, 1], look);
  }
  let widest = 0;
  for (const tick of ticks(yaxis, "y", bottom - top)) {
    if (yaxis.showgrid !== false) rule(look.colours.grid, left, project.y(tick.value) - 0.5, right - left, 1);
    widest = Math.max(widest, paintLabel(context, tick, left - gap, project.y(tick.value), [-1, 0.35], look));
  }
  rule(look.colours.muted, left - 1, bottom, right - left + 1, 1);
  rule(look.colours.muted, left - 1, top, 1, bottom - top);

  context.save();
  Object.assign(context, { font: look.font(400), fillStyle: look.colours.ink, textAlign: "center" });
  context.fillText(xaxis.title.text, (left + right) / 2, bottom + 2.5 * look.type);
  context.rotate(-Math.PI / 2);
  context.fillText(yaxis.title.text, -(top + bottom) / 2, Math.max(look.type, left - gap - widest - 0.58 * look.type));
  context.restore();
}
