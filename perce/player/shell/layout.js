// Lay out what is around the player: the menu of pages, the sidebar, the bar, a column of words and a dialog.

import { button, el, fill, setText } from "../controls/dom.js";
import { _, wording } from "../model/text.js";
import { Form } from "./form.js";
import { themeMenu } from "./theme.js";

/** What only the site has.
 * @typedef {object} Site
 * @property {string} logo
 * @property {(page: string) => string} addressOf
 * @property {(page: string) => import("../hosts/address.js").Address} newAddress
 * @property {(page: string) => void} go The visitor asks for another page.
 * @property {(shown: Surround) => void} arrive Python shows this page. */

const NARROW = matchMedia("(max-width: 767px)");

export class Layout {
  language = wording.language;
  #pages = el("nav", { "aria-label": _("Pages") });
  #notice = el("p", { role: "alert", "data-kind": "error", class: "repeated" });
  #title = el("h2");
  #dialog = el("dialog", { class: "shell-dialog" });
  /** The message that closes the dialog on show. @type {any[] | null} */
  #closing = null;
  #forms;

  #site;

  /** @param {HTMLElement} stage
   * @param {Omit<import("./form.js").Context, "newForm">} given @param {Site} [site] */
  constructor(stage, given, site, embedded = false) {
    this.stage = stage;
    /** @type {import("./form.js").Context} */
    const context = { ...given, newForm: (className) => new Form(context, className) };
    const [sidebar, bar, column, dialog] = ["", "bar", "column", ""].map(context.newForm);
    this.#forms = { sidebar, bar, column, dialog };
    this.#site = site;

    const logo = () => site && el("img", { src: site.logo, alt: "perce" });
    const hide = button(_("Hide the controls"), () => this.#showSidebar(false), "epochBack");
    const show = button(_("Show the controls"), () => this.#showSidebar(true), "epochForward");
    show.classList.add("show");
    const aside = el(
      "aside",
      { "data-testid": "sidebar", "aria-label": _("Controls") },
      el("div", { class: "top" }, logo(), hide),
      sidebar.element,
      this.#notice,
    );
    const header = el("header", {}, show, logo(), this.#pages, site && !embedded && themeMenu());
    const picture = el("div", { class: "picture" }, bar.element, this.stage);
    const main = el("main", { "data-testid": "main" }, column.element, picture);
    const close = button(_("Close"), () => this.#dialog.close(), "close");
    this.#dialog.append(el("div", { class: "top" }, this.#title, close), dialog.element);
    this.#dialog.addEventListener("close", () => {
      if (this.#closing && !this.#dialog.open) context.send(this.#closing);
    });
    // Plotly takes over a press on the plot, which would leave a menu open.
    this.stage.addEventListener("pointerdown", () =>
      /** @type {HTMLElement | null} */ (document.querySelector(":popover-open"))?.hidePopover(),
    );
    main.addEventListener("click", () => NARROW.matches && this.#showSidebar(false));
    this.element = el("div", { class: "shell" }, aside, header, main, this.#dialog);
    Object.assign(this.element.dataset, { bare: embedded, site: !!site, controls: false });
    this.#showSidebar(!NARROW.matches);
    NARROW.addEventListener("change", () => this.#showSidebar(!NARROW.matches));
  }

  /** @param {boolean} open */
  #showSidebar(open) {
    this.element.dataset.sidebar = String(open);
  }

  /** @param {Surround} surround */
  layOut({ page, pages, sidebar, playable }) {
    Object.assign(this.element.dataset, { page, controls: sidebar.length > 0 });
    this.stage.hidden = !playable;
    const site = this.#site;
    if (!site) return;
    const names = Object.keys(pages);
    if (this.#pages.children.length !== names.length)
      fill(this.#pages, ...names.map((name) => pageLink(site, name, pages[name])));
    for (const [k, name] of names.entries())
      this.#pages.children[k].ariaCurrent = name === page ? "page" : null;
  }

  /** @param {Surround} surround */
  update(surround) {
    const { dialog, notice } = surround;
    for (const name of /** @type {const} */ (["sidebar", "bar", "column"]))
      this.#forms[name].update(surround[name]);
    setText(this.#notice, notice);
    this.#closing = dialog?.closing ?? null;
    this.#forms.dialog.update(dialog?.widgets ?? []);
    if (!dialog) return this.#dialog.close();
    this.#title.textContent = this.#dialog.ariaLabel = dialog.title;
    this.#dialog.classList.toggle("wide", dialog.wide);
    if (!this.#dialog.open) this.#dialog.showModal();
  }
}

/** Python stays as it is from page to page, so a plain click loads nothing.
 * @param {Site} site @param {string} page @param {string} title */
function pageLink(site, page, title) {
  const link = el("a", { href: site.addressOf(page) }, title);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    site.go(page);
  });
  return link;
}
