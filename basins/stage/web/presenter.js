// Presentation mode: the whole screen for the picture, the chosen controls and the key equation.
import { element } from "./dom.js";

export class Presenter {
  on = false;
  controls = null; // names, or null for the view's main ones
  equation = false;
  node = element("div", { class: "equation", hidden: true });

  constructor(stage, always) {
    Object.assign(this, { stage, always });
    // Streamlit typesets the notes below the stage; the first equation there is the key one.
    this.watching = new MutationObserver(() => this.#copyEquation());
  }

  read(query) {
    const given = new URLSearchParams(query);
    const controls = given.get("controls")?.split(",").filter(Boolean) ?? null;
    this.set({ on: given.get("present") === "1", controls, equation: given.get("equation") === "1" });
  }

  get query() {
    const parts = [
      this.on && !this.always && "present=1",
      this.controls && `controls=${this.controls}`,
      this.equation && "equation=1",
    ];
    return parts.filter(Boolean).join("&");
  }

  set(choices) {
    Object.assign(this, choices);
    this.on ||= this.always;
    this.stage.root.classList.toggle("presenting", this.on);
    this.node.hidden = !(this.on && this.equation && this.stage.live);
    if (!this.on && choices.on === false && document.fullscreenElement) document.exitFullscreen();
    this.stage.rearrange();
  }

  // Notes come a moment after a view does, and change with its numbers.
  followNotes() {
    this.watching.disconnect();
    if (this.node.hidden) return;
    const page = document.querySelector('[data-testid="stMain"]');
    this.watching.observe(page, { childList: true, subtree: true, characterData: true });
    this.#copyEquation();
  }

  dispose() {
    this.watching.disconnect();
  }

  #copyEquation() {
    const formulae = [
      ...document.querySelectorAll(
        `.st-key-key-equation-${this.stage.lesson.name}-${this.stage.root.dataset.view} .katex-display`,
      ),
    ];
    const text = formulae.map((formula) => formula.textContent).join();
    if (text === this.copied) return;
    this.copied = text;
    this.node.replaceChildren(...formulae.map((formula) => formula.cloneNode(true)));
  }
}

export function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.().catch(() => {}); // it may be refused in a frame
}
