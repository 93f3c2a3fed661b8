// The controls that only show something.

import { el, fill, setText, table, tableRow } from "../controls/dom.js";

/** @typedef {import("./form.js").Maker} Maker */

/** @type {Maker} */
function line({ kind }) {
  const element = el("p", {
    role: ["error", "warning", "success"].includes(kind) ? "alert" : undefined,
  });
  return { element, update: ({ label }) => setText(element, label) };
}

/** A lesson's text, which Python has turned into HTML. @type {Maker} */
function markdown() {
  const element = el("div", { class: "prose" });
  let shown = "";
  return {
    element,
    update({ label }) {
      if (label !== shown) element.innerHTML = label;
      shown = label;
    },
  };
}

/** @type {Maker} */
function preview() {
  const element = el("div", { tabindex: 0 });
  return {
    element,
    update({ label, value }) {
      /** @type {string[][]} */
      const [head, ...rows] = value;
      fill(
        element,
        table(
          label,
          head,
          rows.map((cells) => tableRow(cells)),
        ),
      );
    },
  };
}

export const TEXTS = {
  ...{ note: line, text_line: line, warning: line, error: line, success: line },
  ...{ markdown, question: markdown, table: preview },
};
