// The controls that have a value.

import { button, el, fill, icon, setText } from "../controls/dom.js";
import { _ } from "../model/text.js";

/** @typedef {import("./form.js").Maker} Maker */

let made = 0;
/** @param {unknown} a @param {unknown} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** An input under its label, with its help.
 * @param {HTMLElement} input @param {(widget: Widget) => void} show @param {Node[]} around */
function field(input, show, ...around) {
  input.id = `field-${++made}`;
  const [label, tip] = [el("label", { for: input.id }), el("span", { role: "tooltip" })];
  const help = el("span", { class: "help", tabindex: 0, role: "note" }, icon("help"), tip);
  const head = el("div", { class: "head" }, label, help);
  return {
    element: el("div", { class: "field" }, head, input, ...around),
    update(/** @type {Widget} */ widget) {
      setText(label, widget.label);
      setText(tip, widget.help ?? "");
      help.hidden = !widget.help;
      help.ariaLabel = widget.help;
      head.classList.toggle(
        "unseen",
        widget.kind === "tabs" || (!widget.labelled && widget.kind !== "toggle"),
      );
      if (input instanceof HTMLDivElement) input.ariaLabel = widget.label;
      show(widget);
    },
  };
}

/** Calls `build` only when the options change, since that would close an open list.
 * @param {(options: Widget["options"]) => void} build */
export function onNewOptions(build) {
  let known = /** @type {Widget["options"] | null} */ (null);
  return (/** @type {Widget["options"]} */ options) => {
    if (!same(known, options)) build(options);
    known = options;
  };
}

/** @param {HTMLSelectElement} menu @param {(value: any) => void} choose */
const listIn = (menu, choose) =>
  onNewOptions((options) => {
    fill(menu, ...options.map(([, label]) => el("option", {}, label)));
    menu.onchange = () => choose(options[menu.selectedIndex][0]);
  });

/** @type {Maker} */
function select(_widget, use) {
  const menu = el("select");
  const list = listIn(menu, use);
  return field(menu, ({ options, value }) => {
    list(options);
    menu.selectedIndex = options.findIndex(([option]) => same(option, value));
  });
}

/** @type {Maker} */
function multi(_widget, use) {
  const [menu, chips] = [el("select"), el("div", { class: "chips" })];
  let chosen = /** @type {string[]} */ ([]);
  /** @param {string[]} names */
  const choose = (names) => {
    chosen = names;
    use(names);
  };
  const list = listIn(menu, (name) => choose([...chosen, name]));
  const show = (/** @type {Widget} */ { options, value }) => {
    chosen = value;
    list([["", _("Add…")], ...options.filter(([name]) => !chosen.includes(name))]);
    menu.selectedIndex = 0;
    const labels = new Map(options);
    const removers = chosen.map((name) => {
      const chip = button(labels.get(name) ?? name, () => choose(chosen.filter((k) => k !== name)));
      chip.ariaLabel = _("Remove {name}", { name: chip.textContent });
      chip.append(icon("close"));
      return chip;
    });
    fill(chips, ...removers);
  };
  return field(menu, show, chips);
}

/** Tabs choose one option, and pills any number. @type {Maker} */
function buttons({ kind }, use) {
  const several = kind === "pills";
  const [row, state] = [
    el("div", { role: several ? "group" : "radiogroup" }),
    several ? "aria-pressed" : "aria-checked",
  ];
  let [values, chosen] = /** @type {any[][]} */ ([[], []]);
  const mark = () => {
    for (const [k, value] of values.entries())
      row.children[k].setAttribute(state, String(chosen.includes(value)));
  };
  /** @param {unknown} value */
  const press = (value) => {
    chosen = several ? values.filter((k) => chosen.includes(k) !== (k === value)) : [value];
    mark();
    use(several ? chosen : value);
  };
  const list = onNewOptions((options) => {
    values = options.map(([value]) => value);
    const role = several ? null : "radio";
    fill(
      row,
      ...options.map(([k, label]) =>
        Object.assign(
          button(label, () => press(k)),
          { role },
        ),
      ),
    );
  });
  return field(row, ({ options, value }) => {
    list(options);
    chosen = several ? value : [value];
    mark();
  });
}

/** A box is sent on Enter or on leaving it. What is being typed is never replaced. @type {Maker} */
function box({ kind }, use) {
  const input = el("input", { type: kind, autocomplete: "off" });
  let [typing, shown] = [false, ""];
  const send = () => {
    if (!typing) return;
    typing = false;
    if (kind === "number" && !input.value) input.value = shown;
    else use(input.value);
  };
  input.addEventListener("input", () => {
    typing = true;
  });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && send());
  for (const type of ["change", "blur"]) input.addEventListener(type, send);
  return field(input, ({ value, step }) => {
    shown = String(value);
    if (typing) return;
    // The arrows step from the `value` attribute.
    if (kind === "number") Object.assign(input, { step, defaultValue: shown });
    if (input.value !== shown) input.value = shown;
  });
}

/** @type {Maker} */
function toggle(_widget, use) {
  const input = el("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => use(input.checked),
  });
  return field(input, ({ value }) => {
    input.checked = value;
  });
}

/** The picture follows a drag of the rate, which is sent on release. @type {Maker} */
function slider({ sends }, use, context) {
  const [input, reading] = [
    el("input", { type: "range", min: 0 }),
    el("span", { class: "reading" }),
  ];
  const ends = el("span", { class: "ends", "aria-hidden": "true" });
  const live = () => (sends[0] === "set" ? context.live() : undefined);
  let [stops, held] = [/** @type {Widget["options"]} */ ([]), false];
  const read = () => {
    const [value, label] = stops[input.valueAsNumber];
    reading.textContent = input.ariaValueText = label;
    input.parentElement?.style.setProperty("--at", `${input.valueAsNumber / (stops.length - 1)}`);
    return value;
  };
  input.addEventListener("pointerover", () => live()?.prepare());
  input.addEventListener("pointerdown", () => {
    held = true;
    live()?.prepare();
  });
  input.addEventListener("input", () => {
    const rate = read();
    if (held) live()?.drag(rate);
  });
  for (const type of ["pointerup", "pointercancel"])
    input.addEventListener(type, () => {
      held = false;
      live()?.release();
    });
  input.addEventListener("change", () => use(read()));
  const show = (/** @type {Widget} */ { options, value }) => {
    if (held) return;
    stops = options;
    input.max = String(stops.length - 1);
    input.valueAsNumber = stops.findIndex(([stop]) => stop === value);
    fill(ends, el("span", {}, stops[0][1]), el("span", {}, stops.at(-1)?.[1]));
    read();
  };
  return field(input, show, reading, ends);
}

/** Its value is the size limit. One byte more is enough for Python to refuse it. @type {Maker} */
function file({ value: most }, use) {
  const input = el("input", { type: "file" });
  /** @param {File} [given] */
  const read = (given) => {
    const reader = new FileReader();
    reader.onload = () => use({ $bytes: String(reader.result).split(",")[1] ?? "" });
    if (given) reader.readAsDataURL(given.slice(0, most + 1));
  };
  input.addEventListener("change", () => read(input.files?.[0]));
  // A file that has been corrected can be chosen again.
  input.addEventListener("click", () => {
    input.value = "";
  });
  return field(input, () => {});
}

/** @type {Maker} */
function paste({ value }, use) {
  const area = el("textarea", { rows: value === null ? 2 : 4, onchange: () => use(area.value) });
  area.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) area.blur();
  });
  area.addEventListener("paste", () => setTimeout(() => area.blur()));
  return field(area, ({ value }) => {
    if (value !== null && document.activeElement !== area) area.value = value;
  });
}

export const INPUTS = {
  ...{ select, multi, slider, toggle, file, paste },
  ...{ tabs: buttons, pills: buttons, text: box, number: box },
};
