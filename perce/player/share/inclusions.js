// Checkboxes that add data which the run does not use to the link and the saved experiment.

import { el } from "../controls/dom.js";
import { _ } from "../model/text.js";

/** @param {boolean} checked */
const createCheckbox = (checked) => Object.assign(el("input", { type: "checkbox" }), { checked });

/** @param {UnusedData} unusedData */
function getRowsLabel({ rowCount, hasOtherClasses }) {
  if (!rowCount) return hasOtherClasses && _("The names of the other classes");
  return hasOtherClasses
    ? _("The other classes and rows ({count})", { count: rowCount })
    : _("The rows with a missing value ({count})", { count: rowCount });
}

/** @param {UnusedData} unusedData
 * @param {(columnIndices: number[], unusedRows: boolean) => void} onChange */
export function createInclusionsFieldset(unusedData, onChange) {
  const columnBoxes = unusedData.columnsChecked.map(createCheckbox);
  const allColumnsBox = createCheckbox(unusedData.columnsChecked.every(Boolean));
  const rowsBox = createCheckbox(unusedData.rowsChecked);
  const rowsLabel = getRowsLabel(unusedData);

  /** @param {Event} event */
  const handleChange = ({ target }) => {
    if (target === allColumnsBox)
      for (const box of columnBoxes) box.checked = allColumnsBox.checked;
    allColumnsBox.checked = columnBoxes.every((box) => box.checked);
    const columnIndices = [...columnBoxes.keys()].filter((index) => columnBoxes[index].checked);
    onChange(columnIndices, rowsBox.checked);
  };
  return el(
    "fieldset",
    { onchange: handleChange },
    el(
      "legend",
      {},
      _("The link and the saved experiment hold only the data in use. Also include:"),
    ),
    rowsLabel && el("label", {}, rowsBox, rowsLabel),
    columnBoxes.length > 1 && el("label", {}, allColumnsBox, _("All other columns")),
    el(
      "div",
      { class: "column-list" },
      ...columnBoxes.map((box, index) => el("label", {}, box, unusedData.columns[index])),
    ),
  );
}
