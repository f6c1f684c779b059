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
  function fingerprint() {
    let hash = 0;
    for (const canvas of document.querySelectorAll("[data-stage] .picture > canvas")) {
      thumbnail.clearRect(0, 0, 160, 120);
      thumbnail.drawImage(canvas, 0, 0, 160, 120);
      for (const pixel of new Int32Array(thumbnail.getImageData(0, 0, 160, 120).data.buffer))
        hash = (hash * 31 + pixel) | 0;
    }
    return hash + document.querySelector("[data-stage] .panels").textContent;
  }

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
