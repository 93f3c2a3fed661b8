// Share: the link, pictures of what is on screen, and the files that Python writes.

import { button, dialogHead, el, fill, setText } from "../controls/dom.js";
import { _, numbered } from "../model/text.js";
import { gif, timeline } from "./gif.js";
import { createInclusionsFieldset } from "./inclusions.js";
import { Picture } from "./picture.js";
import { slideRange, slides } from "./slides.js";

const GIF_SCALE = 0.75;

export class Share {
  element = el("dialog", { class: "share", "aria-label": _("Share") });
  #status = el("p", { "aria-live": "polite" });
  #linkRow = el("div", { class: "link" });
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  open() {
    const { clock, scene, runs, server } = this.#player;
    // What is exported must be what stays on screen.
    clock.seek(clock.tick, { glide: false });
    const { tick, unit, length } = clock;
    const frame = { tick, from: tick, mix: 1, unit, ended: tick === length };
    const place = numbered(unit, tick + Number(unit === "run")).replace(/^./, (first) =>
      first.toUpperCase(),
    );
    const several = scene.layout === "grid";
    const which = el("select", {}, ...scene.runs.map(({ name }) => el("option", {}, name)));

    /** @param {string} label @param {string} name @param {(picture: Picture) => Promise<Blob | null> | Blob} make */
    const drawn = (label, name, make) =>
      this.#button(label, async () => {
        const blob = await make(await Picture.of(this.#player));
        if (blob) this.save(name, blob);
        clock.redraw();
      });
    /** @param {string} label @param {string} name */
    const written = (label, name, wanted = runs.length > 0) =>
      !!server &&
      wanted &&
      this.#button(label, () => {
        const changes = scene.opens?.[several ? which.selectedIndex : tick] ?? {};
        server.send({ do: "export", args: [name, changes] });
      });
    const [first, last] = slideRange(clock);
    const slidesLabel =
      last - first === length
        ? _("Slides to print (HTML)")
        : _("Slides {first}–{last} (HTML)", { first, last });
    const pictures = [
      drawn(
        _("{place} (PNG)", { place }),
        "step.png",
        (picture) => new Promise((done) => picture.painter(1)(frame).canvas.toBlob(done)),
      ),
      drawn(
        _("{place} (SVG)", { place }),
        "step.svg",
        (picture) => new Blob([picture.svg(frame)], { type: "image/svg+xml" }),
      ),
      runs.length > 0 &&
        drawn(_("Animation (GIF)"), "perceptron.gif", (picture) =>
          gif(picture.painter(GIF_SCALE), timeline(length, unit)),
        ),
      scene.layout === "single" &&
        runs.length > 0 &&
        this.#button(slidesLabel, async () => {
          this.save("slides.html", new Blob([await slides(this.#player)], { type: "text/html" }));
          clock.redraw();
        }),
      written(_("Offline player (HTML)"), "perceptron.html"),
    ];
    const files = [
      written(_("Saved experiment (JSON)"), "experiment.json", true),
      written(_("Points (CSV)"), "points.csv", true),
      written(_("Trace (CSV)"), "trace.csv"),
      written(_("Trace (LaTeX)"), "trace.tex"),
      written(_("Python script"), "run_perceptron.py"),
    ];
    const inclusions =
      scene.unusedData &&
      createInclusionsFieldset(scene.unusedData, (columnIndices, unusedRows) => {
        server?.send({ do: "set_inclusions", args: [columnIndices, unusedRows] });
        setText(this.#status, "");
        this.updateLink();
      });
    setText(this.#status, "");
    fill(
      this.element,
      dialogHead(this.element, _("Share")),
      server?.address() !== undefined && this.#linkRow,
      inclusions,
      el("h3", {}, _("What is on screen")),
      el("div", { class: "files" }, ...pictures),
      server && el("h3", {}, _("Data and steps"), several && el("label", {}, _("Run"), which)),
      el("div", { class: "files" }, ...files),
      this.#status,
    );
    this.#fillLinkRow();
    this.element.showModal();
  }

  /** Show the link of the current scene, if the dialog is open. */
  updateLink() {
    if (this.element.open) this.#fillLinkRow();
  }

  #fillLinkRow() {
    const { server, scene, pending } = this.#player;
    // Until Python answers, the scene's link may hold a column that is no longer checked.
    const isOutdated = pending.some((message) => message.do === "set_inclusions");
    const url = isOutdated ? "" : server?.address();
    if (url === null) {
      const hasInclusions =
        scene.unusedData?.rowsChecked || scene.unusedData?.columnsChecked.includes(true);
      const reason = hasInclusions
        ? _("This is too much data for a link. Include less, or send the saved experiment.")
        : _("These points are too many for a link. Save the experiment, and send that file.");
      return fill(this.#linkRow, el("p", {}, reason));
    }
    if (url === this.#linkRow.querySelector("input")?.value) return;
    const box = el("input", { type: "text", readonly: "", value: url, "aria-label": _("Link") });
    const copy = button(_("Copy the link"), () => {
      box.select();
      // Unlike the clipboard API, this also works on a plain HTTP address.
      if (document.execCommand("copy"))
        setText(this.#status, _("The link is copied. It opens paused at this step."));
    });
    copy.disabled = isOutdated;
    fill(this.#linkRow, box, copy);
  }

  /** @param {string} label @param {() => unknown} act */
  #button(label, act) {
    return button(label, () => {
      setText(this.#status, _("Making the file…"));
      act();
    });
  }

  /** Why Python made no file. @param {string} notice */
  refuse(notice) {
    setText(this.#status, notice);
  }

  /** @param {string} name @param {Blob | string} source The content, or a URL that serves it. */
  save(name, source) {
    const href = source instanceof Blob ? URL.createObjectURL(source) : source;
    el("a", { href, download: name }).click();
    if (source instanceof Blob) setTimeout(() => URL.revokeObjectURL(href), 60000);
    setText(this.#status, _("Saved as {name}.", { name }));
  }
}
