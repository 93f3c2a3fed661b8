// A whole page around the player, for the hosts that have no Streamlit: the static site and a
// notebook's widget. perce/hosts/shell.py is the other end.

import { el } from "../controls/dom.js";
import { Connection, Extras } from "../hosts/connection.js";
import { watchCovers } from "../hosts/covers.js";
import { Outbox } from "../hosts/outbox.js";
import { unpack } from "../model/scene.js";
import { _, loadLanguage, useWording } from "../model/text.js";
import { Layout } from "./layout.js";
import { Status } from "./status.js";
import { setTheme, themeChanges } from "./theme.js";

/** Messages that the page sends by itself. */
const UNASKED = ["browser_language", "enter", "bring", "preview"];

export class Shell {
  #outbox = new Outbox();
  #status = new Status();
  /** @type {Connection | undefined} */
  #connection;
  #page = "";
  #live = false;
  #working = false;
  /** Whether a recording is on show, which Python is only working out again. */
  #recorded = false;
  /** The last message that was delivered, and the last from a control. */
  #delivered = 0;
  #lastUse = 0;
  /** @type {Set<string>} */
  #opened = new Set();
  /** Answers are shown in order, though one may wait for a download. */
  #turn = Promise.resolve();
  #isCovered = watchCovers(".shell :popover-open", "[data-testid=sidebar]");
  #extras;
  #layout;
  #newLayout;
  #site;

  /** @param {{deliver(messages: string): void, keeper?: import("../hosts/keeper.js").Keeper,
   *   site?: import("./layout.js").Site, embedded?: boolean, theme?: string}} host */
  constructor({ deliver, keeper, site, embedded, theme }) {
    this.#site = site;
    this.#extras = new Extras(keeper);
    this.#outbox.deliver = ({ messages }) => {
      const fresh = messages.filter(({ seq = 0 }) => seq > this.#delivered);
      if (!fresh.length) return;
      this.#delivered = fresh.at(-1)?.seq ?? 0;
      const asked = fresh.some((message) => !UNASKED.includes(message.do));
      this.#recorded &&= !asked && fresh[0].do !== "enter";
      if (!this.#live && asked) this.#status.starting(true);
      deliver(JSON.stringify(fresh));
    };
    const context = {
      send: (/** @type {any[]} */ [action, ...args]) => this.send({ do: action, args }),
      setOpen: (/** @type {string} */ key, /** @type {boolean} */ open) => {
        this.#opened[open ? "add" : "delete"](key);
        this.send({ do: "open", args: [...this.#opened] });
      },
      // To prepare a drag would start the work in hand again.
      live: () => (this.#working ? undefined : this.#connection?.player.live),
    };
    const stage = el("div", { class: "player-place" });
    this.#newLayout = () => {
      const layout = new Layout(stage, context, site, embedded);
      document.body.appendChild(layout.element).append(this.#status.element);
      return layout;
    };
    this.#layout = this.#newLayout();
    this.#status.starting(false);
    if (theme) setTheme(theme);
    themeChanges.addEventListener("change", () => this.#connection?.player.arrange());
  }

  /** @param {Message} message */
  send(message) {
    this.#outbox.send(message);
    this.#lastUse = this.#delivered;
    this.#layout.element.ariaBusy = "true";
  }

  /** @param {Surround} surround @param {Scene} scene */
  showRecording(surround, scene) {
    this.#showSurround({ ...surround, ack: this.#lastUse });
    this.#showScene(scene);
    this.#recorded = true;
  }

  /** Python has started. With a recording on show, it owes the visitor nothing yet. */
  ready() {
    if (this.#recorded) this.#goLive();
  }

  fail(
    text = _("That did not work, through a fault in perce. Your points and settings are kept."),
  ) {
    this.#working = false;
    this.#outbox.giveUp();
    this.#status.failed(text);
  }

  /** @param {Uint8Array} answer */
  receive(answer) {
    this.#turn = this.#turn.then(() => this.#take(unpack(answer))).catch(reportError);
  }

  /** @param {any} data */
  async #take(data) {
    if (data.wording) await loadLanguage(data.wording.language);
    if (data.role === "surround") this.#showSurround(data);
    else if (data.role === "progress") this.#showProgress(data.share);
    else if (data.role === "done") this.#finish(data);
    else if (data.role) this.#extras.take(data, this.#connection?.player);
    else if (!data.unfinished || this.#acceptsPartial(data)) this.#showScene(data);
  }

  /** @param {Scene} partial */
  #acceptsPartial(partial) {
    return !this.#recorded && (this.#connection?.player.acceptsPartial(partial) ?? true);
  }

  /** @param {number | null} share */
  #showProgress(share) {
    this.#working = true;
    if (!this.#recorded) this.#status.working(share);
  }

  /** @param {{session: string, ack: number}} done */
  #finish(done) {
    this.#outbox.settle(done);
    this.#working = this.#recorded = false;
    this.#layout.element.ariaBusy = String(this.#outbox.pending.length > 0);
    this.#goLive();
  }

  #goLive() {
    this.#live = true;
    this.#status.clear();
    this.#connection?.player.publish();
  }

  /** @param {Surround} surround */
  #showSurround(surround) {
    if (surround.wording.language !== this.#layout.language) {
      useWording(surround.wording);
      const old = this.#layout;
      this.#layout = this.#newLayout();
      this.#layout.element.ariaBusy = old.element.ariaBusy;
      old.element.remove();
    }
    if (surround.page !== this.#page) {
      this.#connection?.close();
      [this.#connection, this.#page] = [undefined, surround.page];
    }
    this.#layout.layOut(surround);
    // An older answer would undo, for a moment, what has been chosen since.
    if (surround.ack < this.#lastUse) return;
    this.#site?.arrive(surround);
    this.#layout.update(surround);
  }

  /** @param {Scene} scene */
  #showScene(scene) {
    if (this.#connection) return this.#connection.show(scene);
    this.#outbox.settle(scene);
    const [outbox, isCovered, isLive] = [this.#outbox, this.#isCovered, () => this.#live];
    const host = { plotly: Plotly, outbox, isCovered, isLive };
    const address = this.#site?.newAddress(this.#page);
    this.#connection = new Connection(this.#layout.stage, scene, host, address);
  }
}
