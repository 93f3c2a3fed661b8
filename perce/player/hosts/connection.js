// A player with its line to Python, on any host.

import { useWording } from "../model/text.js";
import { Player } from "../player.js";

/** @typedef {object} Host
 * @property {any} plotly
 * @property {import("./outbox.js").Outbox} outbox
 * @property {() => boolean} isCovered Whether the last press was meant to close something.
 * @property {() => boolean} isLive Whether changes are answered yet. */

export class Connection {
  #host;
  #parent;
  #address;

  /** @param {Element} parent @param {Scene} scene @param {Host} host
   * @param {import("./address.js").Address} [address] A notebook has none. */
  constructor(parent, scene, host, address) {
    this.#host = host;
    this.#address = address;
    this.isCovered = host.isCovered;
    this.isLive = host.isLive;
    this.#parent = parent;
    this.player = this.#newPlayer(scene);
  }

  /** @param {Scene} scene @returns {Player} */
  #newPlayer(scene) {
    useWording(scene.wording);
    document.documentElement.lang = scene.wording.language;
    return new Player(this.#parent, this.#host.plotly, scene, this);
  }

  get pending() {
    return this.#host.outbox.pending;
  }

  /** @param {Message} message */
  send(message) {
    this.#host.outbox.send(message);
  }

  /** @param {Scene} scene */
  show(scene) {
    const [old, answered] = [this.player, this.#host.outbox.settle(scene)];
    if (scene.wording.language === old.scene.wording.language) old.show(scene, answered);
    else {
      old.destroy(); // Its labels were written when it was made.
      this.player = this.#newPlayer({ ...scene, start: old.requestedStep });
    }
    if (!this.player.editor.dragging) this.#writeAddress();
  }

  onSeek() {
    this.#address?.soon(() => this.#writeAddress());
  }

  address() {
    return this.#address?.shared(this.player);
  }

  #writeAddress() {
    if (!this.#host.outbox.bringing) this.#address?.write(this.player);
  }

  close() {
    this.#address?.cancel();
    this.player.destroy();
  }
}

/** What follows a scene: see `extras` in perce/session/drawing.py. */
export class Extras {
  /** Remedies can arrive while their scene still waits for Plotly. @type {{id?: string, offers?: Offer[]}} */
  #remedies = {};
  /** Python repeats a file until the next message. */
  #lastFile = "";
  #keeper;

  /** @param {import("./keeper.js").Keeper} [keeper] */
  constructor(keeper) {
    this.#keeper = keeper;
  }

  /** @param {any} data @param {Player} [player] */
  take(data, player) {
    if (data.storage) this.take(data.storage);
    if (data.role === "kept") this.#keeper?.keep(data.text, data.whole, data.isRunInUrl);
    if (data.role === "seed") this.#keeper?.storeSeed(data.text);
    if (data.role === "file" && data.token !== this.#lastFile) {
      this.#lastFile = data.token;
      player?.share.save(data.name, data.url ?? new Blob([data.bytes]));
    }
    if (data.role === "working") player?.awaitScene(data);
    if (data.role === "live") player?.live.receive(data.scene);
    if (data.role === "remedies") this.#remedies = data;
    const { id, offers } = this.#remedies;
    if (offers && player && id === player.scene.id) player.offer(offers);
  }
}
