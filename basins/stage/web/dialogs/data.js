// Choosing the visitor's own table or picture, and a table's columns.
import { button, element } from "../dom.js";
import { packed, shelf } from "../shelf.js";
import { openDialog, row } from "./dialog.js";

const count = (value) => value.toLocaleString("en");

export function openData(stage, setting, samples) {
  const { bytes, rows, pixels } = stage.lesson.limits;
  const isTable = setting === "data";
  const use = (text) => stage.change({ set: setting, text, file: text === "upload" ? shelf.get(setting) : undefined });
  const upload = async (file) => {
    if (!file) return;
    if (file.size > bytes) return dialog.complain(`${file.name} is over the limit of ${bytes / 1e6} MB.`);
    dialog.complain("");
    summary.textContent = `Reading ${file.name}…`;
    await packed(setting, file).then(
      (sent) => stage.change({ set: setting, text: "upload", file: sent }),
      (error) => dialog.complain(error.message),
    );
  };
  const source = element("select", { "aria-label": "Source", onchange: () => use(source.value) });
  const forget = button("Forget my file", async () => {
    await shelf.forget(setting);
    use("generated");
  });
  const chooser = element("input", {
    type: "file",
    "aria-label": "Choose a file",
    accept: isTable ? null : ".png,.jpg,.jpeg",
    onchange: () => upload(chooser.files[0]).then(() => (chooser.value = "")),
  });
  const pasted = element("textarea", { rows: 2, "aria-label": "Pasted table", placeholder: "…or paste a table here" });
  const usePasted = button("Use pasted table", () => upload(new File([pasted.value], "Pasted table")));
  const limits = isTable
    ? `CSV, TSV, space-separated text or xlsx, up to ${count(rows)} rows`
    : `PNG or JPEG, up to ${pixels / 1e6} megapixels`;
  const privacy = `${limits} and ${bytes / 1e6} MB. Your file is kept in this browser for every lesson, and is never part of a link.`;
  const preview = element("div", { class: "scrolls", tabindex: 0 });
  const summary = element("p");
  const dialog = openDialog(
    stage.root,
    isTable ? "Data" : "Picture",
    row(source, chooser, forget),
    isTable ? row(pasted, usePasted) : null,
    element("p", { class: "hint" }, privacy),
    preview,
    summary,
  );

  let shown;
  return function show({ values, table, problems, failure }) {
    const own = shelf.get(setting);
    const options = { generated: "Generated", ...samples, ...(own && { upload: own.name }) };
    source.replaceChildren(...Object.entries(options).map(([value, text]) => new Option(text, value)));
    source.value = values[setting];
    forget.hidden = !own;
    summary.textContent = table?.note ?? "";
    if (problems.length || failure || shown !== undefined) dialog.complain(problems[0] ?? failure ?? "");
    if (shown === (shown = JSON.stringify(table ?? null))) return;
    const focused = document.activeElement.ariaLabel;
    preview.replaceChildren(...(table ? [columns(table, stage)] : []));
    preview.hidden = !table;
    [...preview.querySelectorAll("select")].find((select) => select.ariaLabel === focused)?.focus();
  };
}

function columns({ columns: names, preview, x, t, most_inputs: most }, stage) {
  const role = (name) => {
    const onchange = () => {
      const others = (chosen) => chosen.filter((other) => other !== name);
      const inputs = select.value === "x" ? [...others(x), name].slice(-most) : others(x);
      const target = select.value === "t" ? [name] : others(t);
      stage.change({ set: "x", text: inputs.join("\n"), also: { t: target.join("\n") } });
    };
    const options = [new Option("unused", ""), new Option("input", "x"), new Option("target", "t")];
    const select = element("select", { "aria-label": `Role of ${name}`, onchange }, ...options);
    select.value = x.includes(name) ? "x" : t.includes(name) ? "t" : "";
    return element("th", { scope: "col", class: select.value ? "chosen" : null }, element("div", {}, name), select);
  };
  const line = (cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...names.map(role))),
    element("tbody", {}, ...preview.map(line)),
  );
}
