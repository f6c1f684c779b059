// Plays a timeline in the browser. Positions count frames; between whole frames, values may glide.
import { button, clamp, element, setText } from "./dom.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const EXTEND_AHEAD_SECONDS = 1;

// At the display's own rate, the clock's jitter would make frames repeat and skip.
const steadied = (frames) => (Math.abs(frames - Math.round(frames)) < 0.03 * frames ? Math.round(frames) : frames);
const ICONS = {
  Rewind: "M5 5h2.5v14H5zM19 5v14L8.5 12z",
  "Step back": "M15.5 5 8 12l7.5 7 1.7-1.8L11.6 12l5.6-5.2z",
  Play: "M7 4v16l13-8z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  "Step forward": "M8.5 5 16 12l-7.5 7-1.7-1.8 5.6-5.2-5.6-5.2z",
};

function label(node, name) {
  if (node.ariaLabel === name) return node;
  node.ariaLabel = node.title = name;
  const icon = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><path d='${ICONS[name]}'/></svg>`;
  node.style.setProperty("--icon", `url("data:image/svg+xml,${icon}")`);
  return node;
}

export class Player {
  playing = false;
  #timeline = null;
  #position = null; // null: wherever the timeline rests, however long it grows
  #complete = true;
  #lastTime = null;

  constructor(onmove, extend) {
    Object.assign(this, { onmove, extend });
    const icon = (name, action) => label(button("", action, { class: "icon" }), name);
    this.playButton = icon("Play", () => this.toggle());
    this.playButton.classList.add("primary");
    this.scrubber = element("input", {
      type: "range",
      "aria-label": "Timeline",
      "data-timeline": true,
      oninput: () => this.seek(this.#first + Number(this.scrubber.value)),
    });
    this.speed = element("select", { "aria-label": "Speed" }, ...SPEEDS.map((speed) => new Option(`${speed}×`, speed)));
    this.speed.value = 1;
    this.tick = element("span", { class: "tick" });
    this.node = element(
      "div",
      { class: "player", hidden: true },
      icon("Rewind", () => this.seek(this.#first)),
      icon("Step back", () => this.step(-1)),
      this.playButton,
      icon("Step forward", () => this.step(1)),
      this.scrubber,
      this.tick,
      this.speed,
    );
  }

  get #first() {
    return this.#timeline?.first ?? 0;
  }

  get #last() {
    return this.#first + (this.#timeline?.ticks.length ?? 1) - 1;
  }

  get #home() {
    return this.#timeline?.rests_at === "start" ? this.#first : this.#last;
  }

  get #place() {
    return clamp(this.#position ?? this.#home, this.#first, this.#last);
  }

  get frame() {
    return Math.floor(this.#place);
  }

  get resting() {
    return this.#position === null;
  }

  reset(frame) {
    this.playing = false;
    this.#position = /^\d+$/.test(frame) ? Number(frame) : null;
  }

  // A draft with no timeline leaves the bar as it was, so that nothing shifts during a drag.
  load(timeline, complete) {
    this.#complete = complete;
    if (!timeline && !complete) return;
    this.#timeline = timeline ?? null;
    this.node.hidden = !timeline;
    if (!timeline) this.reset();
    // An open-ended run that has been started afresh no longer reaches to where the player stood.
    else if (timeline.open_ended && this.#position > this.#last) this.#position = this.#first;
  }

  seek(frame) {
    if (!this.#timeline) return;
    this.playing = false;
    const place = clamp(frame, this.#first, this.#last);
    this.#position = place === this.#home && !this.#timeline.open_ended ? null : place;
    this.onmove();
  }

  step(by) {
    if (this.#timeline?.open_ended && this.frame + by >= this.#last) this.extend();
    this.seek(this.frame + by);
  }

  pause() {
    if (this.playing) this.seek(this.frame);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.#play(this.#place >= this.#last && !this.#timeline?.open_ended ? this.#first : this.#place);
  }

  replay() {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.#play(this.#first);
  }

  #play(from) {
    if (!this.#timeline) return;
    this.playing = true;
    this.#position = from;
    this.#lastTime = null;
    this.onmove();
  }

  // Moves on to `time` if playing. Returns the position within the scene's own frames.
  advance(time) {
    if (!this.#timeline) return 0;
    const { name, ticks, seconds, open_ended: openEnded } = this.#timeline;
    if (this.playing) {
      const rate = (this.speed.value * Math.max(1, ticks.length - 1)) / seconds;
      const elapsed = Math.min(0.25, (time - (this.#lastTime ?? time)) / 1000);
      this.#lastTime = time;
      this.#position = Math.min(this.#place + steadied(rate * elapsed), this.#last);
      if (openEnded && this.#last - this.#position < rate * EXTEND_AHEAD_SECONDS) this.extend();
      if (!openEnded && this.#complete && this.#position === this.#last) this.seek(this.#last);
    }
    const index = this.frame - this.#first;
    const tick = typeof ticks[index] === "number" ? Number(ticks[index].toPrecision(6)) : ticks[index];
    label(this.playButton, this.playing ? "Pause" : "Play");
    Object.assign(this.scrubber, { max: ticks.length - 1, value: index, ariaValueText: `${name} ${tick}` });
    this.scrubber.style.setProperty("--filled", `${(100 * index) / Math.max(1, ticks.length - 1)}%`);
    setText(this.tick, `${name} ${tick}`.trim());
    return this.#place - this.#first;
  }
}
