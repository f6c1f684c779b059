// Streamlit runs this inline, on every rerun. It mounts the real module once for each element.
export default function ({ parentElement, data, setStateValue }) {
  const address = (file) => new URL(`stage/${file}`, location.href).href;
  const load = (tag, properties) =>
    new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror }));
    });
  window.basinsStyle ??= Promise.all(
    ["stage.css", "stage_dialogs.css", "stage_presenting.css"].map((sheet) =>
      load("link", { rel: "stylesheet", href: address(sheet) }),
    ),
  );
  window.basinsPlotly ??= load("script", { src: address("plotly.min.js") });

  parentElement.basinsReport = setStateValue;
  parentElement.basinsMounted ??= Promise.all([import(address(data.module)), window.basinsStyle]).then(([module]) =>
    module.mount(parentElement, data, (...state) => parentElement.basinsReport(...state)),
  );
  return () => setTimeout(() => parentElement.isConnected || parentElement.basinsMounted.then((dispose) => dispose()));
}
