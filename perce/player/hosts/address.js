// The address bar. It is written here, not by Python, so that pausing costs no traffic and adds
// nothing to Back.

/** @typedef {import("../player.js").Player} Player */

const DELAY_MS = 200;

export class Address {
  #page;
  #timer = 0;
  #publicHost;

  /** @param {string} page Its address, which is left alone once the visitor has gone elsewhere.
   * @param {() => string} publicHost This machine's address on the network, if it serves a class. */
  constructor(page, publicHost = () => "") {
    this.#page = new URL(page).pathname;
    this.#publicHost = publicHost;
  }

  /** The link to share; null if the points are too many for one. @param {Player} player */
  shared({ scene, step }) {
    if (scene.shared === undefined) return null;
    const url = new URL(
      withFields(scene.shared ?? scene.link ?? "", scene.runs.length ? [`step=${step}`] : []),
      location.href,
    );
    if (this.#publicHost() && /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/.test(url.hostname))
      url.hostname = this.#publicHost();
    return url.href;
  }

  /** Browsers limit how often the address may change. @param {() => void} write */
  soon(write) {
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      write();
    }, DELAY_MS);
  }

  /** @param {Player} player */
  write({ scene, clock, requestedStep }) {
    this.cancel();
    if (location.pathname.replace(/index\.html$/, "") !== this.#page) return;
    const embedding = location.search
      .slice(1)
      .split("&")
      .filter((part) => /^embed(_options)?=/.test(part));
    const hasStep = clock.held && scene.runs.length > 0 && Number.isFinite(requestedStep);
    const paused = hasStep ? [`step=${requestedStep}`] : [];
    const address = withFields(scene.link ?? "", [...paused, ...embedding]);
    if (address !== location.search + location.hash)
      history.replaceState(history.state, "", address);
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}

/** @param {string} link @param {string[]} fields */
function withFields(link, fields) {
  const [query, table] = link.split("#");
  return `?${[query, ...fields].join("&")}${table ? `#${table}` : ""}`;
}
