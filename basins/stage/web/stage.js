// The stage: controls on one side, figures on the other, and a source of scenes between them.
import { Controls } from "./controls.js";
import { atFrame, decode } from "./decode.js";
import { element, setText } from "./dom.js";
import { Look } from "./look.js";
import { Panels } from "./panels.js";
import { Player } from "./player.js";
import { Readouts } from "./readouts.js";
import { Toolbar } from "./toolbar.js";

const REST_MS = 220;

export class Stage {
  onrest = () => {};
  #reply; // the latest from the source
  #scene;
  #view;
  #look;
  #held = false;
  #connected = true;
  #replay = false;
  #drawRequest;
  #restTimer;

  constructor(parent, lesson, source) {
    Object.assign(this, { lesson, source });
    const hand = { change: (change) => this.change(change), hold: (held) => this.#hold(held) };
    this.toolbar = new Toolbar(lesson, this);
    this.controls = new Controls(hand);
    this.readouts = new Readouts();
    this.panels = new Panels(hand, () => this.#requestDraw());
    this.player = new Player(
      () => this.#requestDraw(),
      () => source.pending((change) => change.extend) || this.change({ extend: true }),
    );
    this.message = element("p", { class: "message" });
    this.progress = element("progress", { max: 1, "aria-label": "Computing", hidden: true });
    this.root = element(
      "div",
      { class: "stage", "data-stage": lesson.name, "data-state": "busy" },
      this.toolbar.node,
      element("div", { class: "side" }, this.controls.node, this.readouts.node),
      element("div", { class: "main" }, this.progress, this.panels.node, this.message, this.player.node),
    );
    parent.append(this.root);
    // The style sheet gives `color` a brief transition, so a change of theme ends in this event.
    this.root.ontransitionend = ({ target }) => target === this.root && this.#restyle();
    this.resizing = new ResizeObserver(() => this.#restyle());
    this.resizing.observe(this.root);
    this.#restyle();
    source.onreply = (reply, change) => this.#receive(reply, change);
    source.onconnection = (connected) => {
      this.#connected = connected;
      this.#requestDraw();
    };
  }

  // Show what a link's query string describes.
  open(query) {
    this.change({ query, opens: true });
  }

  change(change) {
    // A first draft may have only the last frame, which is no use to a player that is elsewhere.
    const quick = Boolean(change.key) && this.player.resting;
    this.root.dataset.state = "busy";
    this.#replay ||= Boolean(change.replay);
    this.source.send({ ...change, quick, frame: this.player.frame });
  }

  get link() {
    const frame = this.player.resting ? "" : `frame=${this.player.frame}`;
    return [this.#reply?.query, frame].filter(Boolean).join("&");
  }

  dispose() {
    this.source.close();
    this.resizing.disconnect();
    this.player.pause();
    this.panels.clear();
    cancelAnimationFrame(this.#drawRequest);
    clearTimeout(this.#restTimer);
  }

  #hold(held) {
    this.#held = held;
    if (!held) this.#requestDraw();
  }

  #restyle() {
    if (!this.root.isConnected) return;
    const look = new Look(this.root, this.lesson.palette);
    if (look.equals(this.#look)) return;
    this.#look = look;
    for (const [name, colour] of Object.entries(look.colours)) this.root.style.setProperty(`--${name}`, colour);
    this.root.style.colorScheme = look.mode;
    this.#requestDraw();
  }

  #receive(reply, change) {
    this.#reply = reply;
    const switched = reply.view !== this.#view?.name;
    if (switched) {
      this.#view = this.lesson.views.find((view) => view.name === reply.view);
      this.root.dataset.view = reply.view;
      this.controls.build(this.#view);
      this.panels.clear();
    }
    if (switched || change.opens) this.player.reset(new URLSearchParams(change.opens ? change.query : "").get("frame"));
    this.controls.show(reply.values, (name) => this.source.pending((waiting) => waiting.set === name));
    this.toolbar.show(this.#view, reply);
    if (reply.failure) this.#scene = null;
    if (reply.scene) {
      this.#scene = decode(reply.scene);
      this.panels.load(this.#scene, this.#view.gestures);
    }
    if (reply.scene || reply.done) this.player.load(this.#scene?.timeline, reply.done);
    this.#requestDraw();
  }

  #requestDraw() {
    this.#drawRequest ??= requestAnimationFrame((time) => {
      this.#drawRequest = undefined;
      this.#draw(time);
    });
  }

  #draw(time) {
    const [reply, scene] = [this.#reply, this.#scene];
    if (!reply) return setText(this.message, this.#connected ? "" : "Waiting for the server…");
    const settled = !this.#held && !this.source.pending();
    if (this.#replay && settled && reply.done) {
      this.#replay = false;
      this.player.replay();
    }
    const position = this.player.advance(time);
    this.panels.fail(reply.failure);
    if (scene) this.panels.draw(position, this.#look, reply.values.hide, this.#held);
    this.readouts.show(atFrame(scene?.readouts ?? {}, Math.floor(position)));
    this.#showMessage(atFrame(scene?.message ?? "", position));
    this.progress.hidden = reply.done || scene?.progress == null;
    this.progress.value = scene?.progress ?? 0;

    clearTimeout(this.#restTimer);
    if (this.player.playing) this.#requestDraw();
    else if (settled) this.#restTimer = setTimeout(() => this.#rest(), REST_MS);
    if (settled && reply.done) this.root.dataset.state = "ready";
    // The link is kept current even while a slow scene or a long timeline never lets things rest.
    if (settled && this.linked !== reply.query) {
      clearTimeout(this.linkTimer);
      this.linked = reply.query;
      this.linkTimer = setTimeout(() => this.#report(), REST_MS);
    }
  }

  #showMessage(own) {
    const { problems, query } = this.#reply;
    const lost = "The server is not answering. This will catch up as soon as it is back.";
    const warning = this.#connected ? problems.slice(0, 3).join(" ") : lost;
    const preset = this.player.resting && this.#view.presets.find((preset) => preset.query === query);
    this.message.classList.toggle("warning", Boolean(warning));
    this.message.role = warning ? "alert" : null;
    setText(this.message, warning || preset?.note || own);
  }

  #rest() {
    if (this.#held || this.source.pending()) return;
    this.panels.rest();
    this.#report();
  }

  #report() {
    if (this.root.isConnected)
      this.onrest({ link: this.link, query: this.#reply.query, readouts: this.readouts.texts });
  }
}
