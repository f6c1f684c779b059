// An exported page: the same stage and lecture, with scenes computed beforehand.
import { bytes } from "./decode.js";
import { Lecture } from "./lecture.js";

class PrecomputedSource {
  live = false;
  #shown;

  constructor(slide) {
    this.slide = slide;
    this.values = slide.values;
  }

  send(change) {
    const { declaration, values, slider, scenes, figures, table } = this.slide;
    if (change.opens) this.values = values;
    if (change.set === "hide") this.values = { ...this.values, hide: change.text };
    if (change.set && change.set === slider && Number.isFinite(Number(change.text))) {
      const distance = (text) => Math.abs(text - change.text);
      const nearest = Object.keys(scenes).reduce((best, text) => (distance(text) < distance(best) ? text : best));
      this.values = { ...this.values, [slider]: nearest };
    }
    const scene = scenes[this.values[slider] ?? ""];
    const changed = Object.entries(scene.figures).map(([name, place]) => [
      name,
      place === this.#shown?.[name] ? null : figures[place],
    ]);
    this.#shown = scene.figures;
    const reply = { view: declaration.views[0].name, query: "", values: this.values, problems: [], done: true, table };
    this.onreply({ ...reply, scene: { ...scene, figures: Object.fromEntries(changed) } }, change);
  }

  pending() {
    return false;
  }

  close() {}
}

const main = document.querySelector("[data-slides]");
const slides = main.dataset.slides.split(" ");
delete main.dataset.slides;

const lecture = new Lecture(main, slides.length, async (index) => {
  const unpacked = new Blob([bytes(slides[index])]).stream().pipeThrough(new DecompressionStream("gzip"));
  const slide = await new Response(unpacked).json();
  return { stop: slide, lesson: slide.declaration, source: new PrecomputedSource(slide) };
});
lecture.onrest = (place) => history.replaceState(null, "", `#${place.replace(/&now=.*/, "")}`);
await document.fonts.load('1em "Source Sans"'); // a canvas would not redraw for it
lecture.resume(location.hash.slice(1));
