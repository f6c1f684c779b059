// A lesson's picture on the home page: one of its figures, with no axes or words.
import { decode } from "./decode.js";
import { element, freshContext } from "./dom.js";
import { Graph } from "./figures/graph.js";
import { Images } from "./figures/images.js";
import { paintTraces, projection } from "./figures/paint.js";
import { visibleTraces } from "./figures/plotly.js";
import { Look } from "./look.js";

class BareChart {
  constructor(parent) {
    this.canvas = parent.appendChild(element("canvas"));
  }

  draw(figure, { width, height, look, hidden }) {
    const project = projection(figure.layout, { left: 0, top: 0, right: width, bottom: height });
    const marks = visibleTraces(figure, hidden).filter((trace) => trace.mode !== "text");
    paintTraces(freshContext(this.canvas, width, height), marks, project, look);
  }
}

export async function mount(parent, { name, title }) {
  const node = element("div", { class: "cover", role: "img", "aria-label": `A picture from ${title}` });
  parent.append(node);
  const { figure, hide, palette } = decode(await (await fetch(new URL(`covers/${name}`, import.meta.url))).json());
  const picture = new { chart: BareChart, images: Images, graph: Graph }[figure.kind](node);
  const draw = () => {
    if (!node.clientWidth) return;
    const look = Look.of(node, palette);
    picture.draw(look.dress({ ...figure, captions: [] }), {
      width: node.clientWidth,
      height: node.clientHeight,
      look,
      hidden: new Set(hide),
    });
  };
  node.ontransitionend = draw;
  const resizing = new ResizeObserver(draw);
  resizing.observe(node);
  return () => resizing.disconnect();
}
