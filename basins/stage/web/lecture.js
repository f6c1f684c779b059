// A lecture being given: one stop at a time, each on a stage of its own.
import { button, element } from "./dom.js";
import { Stage } from "./stage.js";

const sorted = (query) => [...new URLSearchParams(query)].map(String).sort().join();
const sameQuery = (one, other) => sorted(one) === sorted(other);

export class Lecture {
  onrest = () => {};
  onleave = () => {};
  #stage;
  #index = -1;
  #asking = false;
  #wanted = 0;

  // `open(index)` gives a stop's words, its lesson and a source of scenes.
  constructor(parent, count, open, options) {
    Object.assign(this, { parent, count, open, options });
  }

  // The place, as a link keeps it: `now` holds the settings if they have been moved.
  resume(query) {
    const given = new URLSearchParams(query);
    const index = Math.min(Math.max(Math.floor(given.get("stop")) || 1, 1), this.count) - 1;
    return this.#go(index, given.has("shown"), given.get("now"));
  }

  dispose() {
    this.#wanted = null;
    this.#stage?.dispose();
  }

  #turn(by) {
    const covered = this.#stage.root.classList.contains("covered");
    const here = this.#wanted === this.#index;
    if (here && this.#asking && covered === by > 0) return this.#cover(by < 0);
    const next = this.#wanted + by;
    if (next >= 0 && next < this.count) this.#go(next, by < 0);
  }

  async #go(index, shown, now) {
    this.#wanted = index;
    const { stop, lesson, source } = await this.open(index);
    if (index !== this.#wanted) return source.close();
    this.#stage?.dispose();
    this.#index = index;
    this.#asking = Boolean(stop.question);
    const stage = (this.#stage = new Stage(this.parent, lesson, source, {
      ...this.options,
      banner: this.#banner(stop),
    }));
    Object.assign(stage, {
      reset: () => stage.open(stop.query),
      turn: (by) => this.#turn(by),
      leave: () => this.onleave(),
    });
    stage.toolbar.node.inert = false;
    this.moved = now;
    stage.onrest = ({ link, ...rest }) => {
      this.moved = sameQuery(link, stop.query) ? null : link;
      this.#report({ ...rest, lesson: lesson.name });
    };
    if (this.#asking) {
      const reveal = button("Show the answer", () => this.#cover(false), { class: "primary" });
      stage.root.append(element("div", { class: "question" }, element("p", {}, stop.question), reveal));
    }
    stage.open(now ?? stop.query);
    this.#cover(this.#asking && !shown);
  }

  #cover(covered) {
    this.#stage.root.classList.toggle("covered", covered);
    this.#report();
  }

  #banner({ caption }) {
    const turn = (by, text, label) => button(text, () => this.#turn(by), { "aria-label": label });
    const place = element("span", { "data-stop": this.#index + 1 }, `${this.#index + 1} / ${this.count}`);
    const pager = element(
      "div",
      { class: "pager", hidden: this.count < 2 },
      turn(-1, "‹", "Previous"),
      place,
      turn(1, "›", "Next"),
    );
    return element(
      "div",
      { class: "banner" },
      element("p", { class: "caption", "aria-live": "polite" }, caption),
      pager,
    );
  }

  #report(rest) {
    const place = new URLSearchParams({ stop: this.#index + 1 });
    if (this.#asking && !this.#stage.root.classList.contains("covered")) place.set("shown", 1);
    if (this.moved != null) place.set("now", this.moved);
    this.onrest(String(place), rest);
  }
}
