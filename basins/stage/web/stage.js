// The stage: controls on one side, figures on the other, and a source of scenes between them.
import { Controls } from "./controls.js";
import { atFrame, decode } from "./decode.js";
import { openHelp } from "./dialogs/help.js";
import { element, setText } from "./dom.js";
import { watchKeys } from "./keys.js";
import { Look } from "./look.js";
import { Panels } from "./panels.js";
import { Player } from "./player.js";
import { Presenter } from "./presenter.js";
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
  #linkTimer;
  #linked;
  #turned; // the last link that `turn` or a preset showed
  #disposed = new AbortController();

  // With a `banner` the stage belongs to a lecture or a slide, and is always presenting.
  constructor(parent, lesson, source, { banner, classroom } = {}) {
    Object.assign(this, { lesson, source, classroom, live: source.live });
    const hand = { change: (change) => this.change(change), hold: (held) => this.#hold(held) };
    this.presenter = new Presenter(this, Boolean(banner));
    this.toolbar = new Toolbar(this, banner);
    this.controls = new Controls(hand);
    this.readouts = new Readouts();
    this.panels = new Panels(hand, () => this.#requestDraw());
    this.player = new Player(
      () => this.#requestDraw(),
      () => source.pending((change) => change.extend) || this.change({ extend: true }),
    );
    this.message = element("p", { class: "message", tabindex: 0 });
    this.dataNote = element("p", { class: "data-note", hidden: true });
    this.progress = element("progress", { max: 1, "aria-label": "Computing", hidden: true });
    const main = [this.progress, this.dataNote, this.panels.node, this.presenter.node, this.message, this.player.node];
    this.root = element(
      "div",
      { class: "stage", "data-stage": lesson.name, "data-state": "busy" },
      this.toolbar.node,
      element("div", { class: "side" }, this.controls.node, this.readouts.node),
      element("div", { class: "main" }, ...main),
    );
    this.root.classList.toggle("presenting", Boolean(banner));
    parent.append(this.root);
    // The style sheet gives `color` a brief transition, so a change of theme ends in this event.
    this.root.ontransitionend = ({ target }) => target === this.root && this.#restyle();
    this.resizing = new ResizeObserver(() => this.#restyle());
    this.resizing.observe(this.root);
    this.#restyle();
    watchKeys(this, this.#disposed.signal);
    source.onreply = (reply, change) => this.#receive(reply, change);
    source.onconnection = (connected) => {
      this.#connected = connected;
      this.#requestDraw();
    };
  }

  // Everything in a link's query string, its way of presenting included.
  open(query) {
    this.presenter.read(query);
    this.show(query);
  }

  // A link's settings and frame.
  show(query) {
    this.#turned = query;
    this.change({ query, opens: true });
  }

  change(change) {
    // A first draft may have only the last frame, which is no use to a player that is elsewhere.
    const quick = Boolean(change.key) && this.player.resting;
    this.root.dataset.state = "busy";
    this.#replay ||= Boolean(change.replay);
    this.source.send({ ...change, quick, frame: this.player.frame });
  }

  // A lecture gives `reset`, `turn` and `leave` meanings of its own.
  reset() {
    if (this.#view) this.show(this.#defaults(this.#view));
  }

  turn(by) {
    const links = this.lesson.views.flatMap((view) => [
      this.#defaults(view),
      ...view.presets.map(({ query }) => query),
    ]);
    const order = [...new Set(links)];
    const here = [
      this.source.pending() ? this.#turned : this.#reply?.query,
      this.#turned,
      this.#view && this.#defaults(this.#view),
    ];
    const next = order[order.indexOf(here.find((query) => order.includes(query))) + by];
    if (next !== undefined) this.show(next);
  }

  leave() {
    this.presenter.set({ on: false });
  }

  help() {
    if (this.#view) openHelp(this, this.#view);
  }

  togglePin(pinned = !this.panels.pinned) {
    this.panels.pin(pinned);
    this.readouts.pin(pinned);
    this.toolbar.pin.ariaPressed = String(pinned);
    this.#requestDraw();
  }

  // After the view or the way of presenting has changed.
  rearrange() {
    if (!this.#view) return;
    const { on, controls } = this.presenter;
    const known = controls?.filter((name) => this.#view.controls.some((control) => control.name === name));
    // Controls chosen for another view mean nothing here.
    const chosen = known?.length || controls?.length === 0 ? known : null;
    this.controls.build(this.#view, chosen ?? this.#view.main, !on);
    this.#showValues();
    this.presenter.followNotes();
    this.#requestDraw();
  }

  get link() {
    const frame = this.player.resting ? "" : `frame=${this.player.frame}`;
    return [this.#reply?.query, frame, this.presenter.query].filter(Boolean).join("&");
  }

  dispose() {
    this.#disposed.abort();
    this.source.close();
    this.resizing.disconnect();
    this.presenter.dispose();
    this.player.pause();
    this.panels.clear();
    cancelAnimationFrame(this.#drawRequest);
    clearTimeout(this.#restTimer);
    this.root.remove();
  }

  #defaults(view) {
    return view === this.lesson.views[0] ? "" : `view=${view.name}`;
  }

  #hold(held) {
    this.#held = held;
    if (!held) this.#requestDraw();
  }

  #restyle() {
    if (!this.root.isConnected) return;
    const look = Look.of(this.root, this.lesson.palette);
    if (look.equals(this.#look)) return;
    this.#look = look;
    look.publish(this.root);
    this.#requestDraw();
  }

  #receive(reply, change) {
    // A reply that only says "finished" leaves the table as it was.
    this.#reply = reply = { table: this.#reply?.table, ...reply };
    const switched = reply.view !== this.#view?.name;
    if (switched) {
      this.#view = this.lesson.views.find((view) => view.name === reply.view);
      this.root.dataset.view = reply.view;
      this.togglePin(false);
      this.panels.clear();
      this.rearrange();
    }
    if (switched || change.opens) this.player.reset(new URLSearchParams(change.opens ? change.query : "").get("frame"));
    this.#showValues();
    this.toolbar.show(this.#view, reply);
    if (reply.failure) this.#scene = null;
    if (reply.scene) {
      this.#scene = decode(reply.scene);
      this.panels.load(this.#scene, this.#view.gestures);
    }
    if (reply.scene || reply.done) this.player.load(this.#scene?.timeline, reply.done);
    this.#requestDraw();
  }

  #showValues() {
    this.controls.show(this.#reply.values, (name) => this.source.pending((waiting) => waiting.set === name));
  }

  #requestDraw() {
    if (this.#disposed.signal.aborted) return;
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
    setText(this.dataNote, reply.table?.note ?? "");
    this.dataNote.hidden = !reply.table?.note;
    this.progress.hidden = reply.done || scene?.progress == null;
    this.progress.value = scene?.progress ?? 0;

    clearTimeout(this.#restTimer);
    if (this.player.playing) this.#requestDraw();
    else if (settled) this.#restTimer = setTimeout(() => this.#rest(), REST_MS);
    if (settled && reply.done && this.root.dataset.state !== "ready") this.root.dataset.state = "ready";
    // The link is kept current even while a slow scene or a long timeline never lets things rest.
    if (settled && this.#linked !== reply.query) {
      clearTimeout(this.#linkTimer);
      this.#linked = reply.query;
      this.#linkTimer = setTimeout(() => this.#report(), REST_MS);
    }
  }

  #showMessage(own) {
    const { problems, query } = this.#reply;
    const lost = "The server is not answering. This will catch up as soon as it is back.";
    const warning = this.#connected ? problems.slice(0, 3).join(" ") : lost;
    // A lecture's caption already says what a preset's note would.
    const noted = this.player.resting && !this.presenter.always;
    const preset = noted && this.#view.presets.find((preset) => preset.query === query);
    this.message.classList.toggle("warning", Boolean(warning));
    this.message.role = warning ? "alert" : null;
    setText(this.message, warning || preset?.note || own);
  }

  #rest() {
    if (this.#held || this.source.pending()) return;
    this.panels.rest(this.readouts.description);
    this.#report();
  }

  #report() {
    if (this.#held || !this.root.isConnected) return;
    this.onrest({ link: this.link, query: this.#reply.query, readouts: this.readouts.texts });
  }
}
