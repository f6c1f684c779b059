// A table of text, some of whose cells take a typed number.
import { element, setText } from "../dom.js";

export class Table {
  #shape;
  #rows = [];

  constructor(parent, { report }) {
    this.report = report;
    this.node = element("table");
    parent.classList.add("scrolls");
    parent.tabIndex = 0;
    parent.append(this.node);
  }

  draw({ header, cells, editable, lit }) {
    const shape = JSON.stringify([header, cells.map((row) => row.length), editable]);
    if (shape !== this.#shape) {
      this.#shape = shape;
      this.#build(header, cells, editable);
    }
    this.#rows.forEach((row, index) => {
      row.classList.toggle("lit", index === lit);
      cells[index].forEach((text, column) => {
        const input = row.cells[column].firstElementChild;
        if (!input) setText(row.cells[column], text);
        else if (input.defaultValue !== text) input.value = input.defaultValue = text;
      });
    });
  }

  #build(header, cells, editable) {
    const cell = (row, column) => {
      if (!editable[row]?.[column]) return column ? element("td") : element("th", { scope: "row" });
      const input = element("input", { type: "text", "aria-label": `${cells[row][0]}, ${header[column]}` });
      input.onchange = () => {
        const text = input.value.trim().replace("−", "-");
        input.value = input.defaultValue; // until the scene confirms the new one
        this.report({ handle: row, column, text });
      };
      return element("td", {}, input);
    };
    this.#rows = cells.map((texts, row) => element("tr", {}, ...texts.map((_, column) => cell(row, column))));
    const heads = header.map((text) => element(text ? "th" : "td", { scope: text ? "col" : null }, text));
    this.node.replaceChildren(element("thead", {}, element("tr", {}, ...heads)), element("tbody", {}, ...this.#rows));
  }
}
