// What charts and surfaces share: the house style, and the hand-over to Plotly.
export const CONFIG = { displayModeBar: false, doubleClick: "reset", showTips: false };

// The first picture does not wait for Plotly's five megabytes.
export function withPlotly(use) {
  return window.Plotly ? use(window.Plotly) : window.basinsPlotly.then(() => use(window.Plotly));
}

const SETTLE_MS = 1000;

// Gives a function that frees a plot. Plotly fails if that happens during a zoom or just after, so it waits.
export function disposal(plot) {
  let released = Promise.resolve();
  plot.addEventListener("pointerdown", () => {
    const listening = new AbortController();
    released = new Promise((resolve) => {
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, resolve, { signal: listening.signal });
    }).then(() => listening.abort());
  });
  return () => released.then(() => setTimeout(() => window.Plotly?.purge(plot), SETTLE_MS));
}

// Plotly reads tags and entities in any text.
export const plain = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export function baseLayout({ width, height, look }) {
  return {
    width: Math.max(width, 10),
    height: Math.max(height, 10),
    uirevision: "kept",
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: look.family, size: look.type - 1, color: look.colours.ink },
    hovermode: "closest",
    separators: ".", // and none for thousands, since an axis may hold years
    hoverlabel: { bgcolor: look.colours.panel, font: { size: look.type, color: look.colours.ink } },
  };
}

export function axisStyle(spec, look) {
  return {
    gridcolor: look.colours.grid,
    linecolor: look.colours.muted,
    showline: true,
    zeroline: false,
    exponentformat: "power",
    hoverformat: ".4~g",
    tickangle: 0,
    ticks: "",
    ...spec,
    ticktext: spec.ticktext?.map(plain),
    title: { text: plain(spec.title.text), standoff: 4 * look.zoom, font: { size: look.type } },
  };
}

// The traces whose layer is switched on, each cut short where it has an `upto`.
export function visibleTraces({ data }, hidden) {
  const cut = (values, upto) => {
    const whole = Math.floor(upto);
    if (whole >= values.length - 1) return values;
    const head = Float64Array.from(values.slice(0, whole + (upto > whole ? 2 : 1)));
    if (upto > whole) head[whole + 1] = head[whole] + (head[whole + 1] - head[whole]) * (upto - whole);
    return head;
  };
  return data
    .filter((trace) => !hidden.has(trace.name))
    .map(({ upto, ...trace }) =>
      upto === undefined
        ? trace
        : { ...trace, x: cut(trace.x, upto), y: cut(trace.y, upto), z: trace.z && cut(trace.z, upto) },
    );
}

export function forPlotly(trace) {
  const hoverinfo = trace.hoverinfo ?? (trace.name && !trace.fill ? "x+y+name" : "skip");
  const text = trace.text && { text: trace.text.map(plain) };
  return { ...trace, ...text, hoverinfo, name: plain(trace.name), hoverlabel: { namelength: -1 } };
}
