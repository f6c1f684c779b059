// The link and its QR code, and the current view as files to take away.
import { element } from "../dom.js";
import { pictureFile } from "../figures/picture-file.js";
import { ask, save } from "../services.js";
import { shelf } from "../shelf.js";
import { openDialog, row, workButton } from "./dialog.js";

const LOOPBACK = ["localhost", "127.0.0.1"];

// The address that others should use, which on the lecturer's own screen is not the one on show.
export function sharedLink(stage) {
  const link = new URL(`${stage.lesson.name}${stage.link && "?"}${stage.link}`, location.href);
  if (stage.classroom && LOOPBACK.includes(link.hostname)) link.hostname = stage.classroom;
  return link;
}

export function openShare(stage, { view, values }) {
  const link = sharedLink(stage);
  const uploads = Object.keys(view.sources).filter((setting) => values[setting] === "upload");
  const cautions = [
    LOOPBACK.includes(link.hostname) &&
      "This link works on this computer only. Start with “basins --classroom” to let the room in.",
    uploads.length > 0 && "This link depends on your uploaded file, which it does not hold. Others will need a copy.",
  ];
  const code = element("img", { class: "qr", alt: "QR code of the link" });
  const complain = (sentence) => dialog.complain(sentence);
  const stem = `${stage.lesson.name}-${view.name}`;
  const sliders = stage.controls.liveSliders.map(({ name, label }) => new Option(label, name));
  const slider = element("select", { "aria-label": "Live slider" }, ...sliders);
  const download = (label, format) => {
    const work = async () => {
      const files = uploads.map(shelf.get).filter(Boolean);
      const request = { lesson: stage.lesson.name, query: stage.link, format, files, slider: slider.value || null };
      save(`${stem}.${format}`, await (await ask("export", request)).blob());
    };
    return workButton(label, work, complain);
  };
  const pictures = stage.panels.pictures.map((shown) => {
    const { name, title } = shown;
    const as = (format) => {
      const work = async () => save(`${stem}-${name}.${format}`, await pictureFile(shown, format));
      const label = format.toUpperCase();
      return workButton(label, work, complain, { "aria-label": `${title || name} as ${label}` });
    };
    return row(as("png"), as("svg"), title || name);
  });
  const dialog = openDialog(
    stage.root,
    "Share",
    element(
      "div",
      { class: "halves" },
      element(
        "div",
        {},
        code,
        element("input", {
          class: "link",
          readonly: true,
          value: link.href,
          "aria-label": "Link",
          onfocus: ({ target }) => target.select(),
        }),
        ...cautions.filter(Boolean).map((caution) => element("p", { class: "hint" }, caution)),
      ),
      element(
        "div",
        {},
        element("h3", {}, "Pictures, at slide size"),
        ...pictures,
        element("h3", {}, "Numbers"),
        row(download("CSV", "csv"), download("JSON", "json"), download("Python script", "py")),
        element("h3", {}, "One page that works offline"),
        row(download("HTML", "html"), "with this slider live:", slider),
      ),
    ),
  );
  ask("qr-code", { link: link.href }).then(
    async (response) => (code.src = await response.text()),
    (error) => code.replaceWith(element("p", {}, error.message)),
  );
}
