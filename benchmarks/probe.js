// Injected before the page loads. It watches from outside: input events, the socket, and pixels.
(() => {
  const probe = (window.probe = { inputs: [], frames: [], running: false });
  let asked = 0; // when the request in flight was sent
  let answered = 0; // when the request last answered was sent
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (this.url.includes("/stage/")) {
      asked = performance.now();
      if (!this.watched) this.addEventListener("message", () => (answered = asked), { capture: true });
      this.watched = true;
    }
    return send.call(this, data);
  };
  const note = (event) => probe.running && event.buttons !== 0 && probe.inputs.push(event.timeStamp);
  addEventListener("input", note, true);
  addEventListener("pointermove", (event) => event.target.closest(".picture") && note(event), true);

  const thumbnail = new OffscreenCanvas(160, 120).getContext("2d", { willReadFrequently: true });
  // Reading pixels slows the page, so a canvas is read again only once it has been cleared for redrawing.
  const hashes = new WeakMap();
  const clearRect = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    hashes.delete(this.canvas);
    return clearRect.apply(this, box);
  };
  function hashOf(canvas) {
    if (!hashes.has(canvas)) {
      thumbnail.clearRect(0, 0, 160, 120);
      thumbnail.drawImage(canvas, 0, 0, 160, 120);
      const pixels = new Int32Array(thumbnail.getImageData(0, 0, 160, 120).data.buffer);
      let hash = 0;
      for (let at = 0; at < pixels.length; at++) hash = (hash * 31 + pixels[at]) | 0;
      hashes.set(canvas, hash);
    }
    return hashes.get(canvas);
  }
  const fingerprint = () =>
    Array.from(document.querySelectorAll("[data-stage] .picture > canvas"), hashOf) +
    document.querySelector("[data-stage] .panels").textContent;

  // A message posted from an animation frame arrives once that frame has been painted.
  const painted = new MessageChannel();
  let last;
  painted.port1.onmessage = ({ data: shows }) => {
    const time = performance.now();
    const picture = fingerprint();
    const bar = document.querySelector("[data-stage] progress");
    probe.frames.push({ time, shows, changed: picture !== last, draft: !bar.hidden && bar.value < 1 });
    last = picture;
  };
  const watch = () => {
    painted.port2.postMessage(answered);
    if (probe.running) requestAnimationFrame(watch);
  };
  probe.start = () => {
    Object.assign(probe, { inputs: [], frames: [], running: true });
    last = fingerprint();
    requestAnimationFrame(watch);
  };
  probe.stop = () => Object.assign(probe, { running: false }) && { inputs: probe.inputs, frames: probe.frames };
})();
