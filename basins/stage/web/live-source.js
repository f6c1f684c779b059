// Scenes from Python. One request is in flight; while it is, only a control's newest value waits.
import { shelf } from "./shelf.js";

const RETRY_MS = 500;
const DRAG_PAUSE_MS = 120;

export class LiveSource {
  live = true;
  query = ""; // the settings that Python last confirmed
  onreply = () => {};
  onconnection = () => {};
  #waiting = [];
  #sent = null;
  #drag = {};
  #done = true;
  #closed = false;
  #socket;
  #pause;

  constructor(lesson) {
    this.#connect(new URL(`scenes/${lesson}`, import.meta.url));
  }

  // `change.key` names its control, so that a newer value can take an older one's place.
  send(change) {
    if (change.key && this.#waiting.at(-1)?.key === change.key) this.#waiting.pop();
    this.#waiting.push(change);
    this.#next();
  }

  // Whether a change is still unanswered: any, or one that passes the test.
  pending(test = () => true) {
    return [this.#sent, ...this.#waiting].some((change) => change && !change.more && test(change));
  }

  close() {
    this.#closed = true;
    this.#socket.close();
  }

  #connect(address) {
    if (this.#closed) return;
    const socket = (this.#socket = new WebSocket(address.href.replace(/^http/, "ws")));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.onconnection(true);
      this.#next();
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(new TextDecoder().decode(data)));
    socket.onclose = () => {
      if (this.#closed) return;
      // The new connection knows nothing, so it is asked again for whatever was unfinished.
      if (this.#sent && !this.#sent.more && !this.#sent.retried)
        this.#waiting.unshift({ ...this.#sent, retried: true });
      else if (!this.#done && !this.#waiting.length) this.#waiting.push({});
      this.#sent = null;
      this.onconnection(false);
      setTimeout(() => this.#connect(address), RETRY_MS);
    };
  }

  #receive(reply) {
    const change = this.#sent;
    this.#sent = null;
    // The server keeps a file only as long as the connection, so it asks when it has none.
    const file = !change.file && shelf.get(reply.needs);
    if (file) return this.#post({ ...change, file });
    if (change.file && change.set && reply.values[change.set] === "upload" && !reply.refused) shelf.put(change.file);
    this.query = reply.query;
    this.#done = reply.done;
    if (this.#waiting.length) this.#next();
    else if (!reply.done) this.#pause = setTimeout(() => this.#post({ more: true }), change.quick ? DRAG_PAUSE_MS : 0);
    this.onreply(reply, change);
  }

  #next() {
    if (this.#sent || !this.#waiting.length || this.#socket.readyState !== WebSocket.OPEN) return;
    clearTimeout(this.#pause);
    const change = this.#waiting.shift();
    // Every report of one drag applies to the settings from before it began.
    if (change.path && change.key !== this.#drag.key) this.#drag = { key: change.key, query: this.query };
    this.#post({ query: change.path ? this.#drag.query : this.query, ...change });
  }

  #post(request) {
    if (this.#sent || this.#socket.readyState !== WebSocket.OPEN) return;
    this.#sent = request;
    this.#socket.send(JSON.stringify(request));
  }
}
