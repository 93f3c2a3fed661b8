// Keep the user's table and worksheet seed in this tab, to outlive a reload or a server restart.
// The tab's own storage goes when the tab is closed, so the next person finds nothing.

const KEY = "perce:table";
const SEED_KEY = "perce:worksheet-seed";

export class Keeper {
  text = "";
  seed = "";
  /** Whether a reload would lose something. */
  #atRisk = false;
  /** Several embedded players would share one tab's storage. */
  #isEmbedded = new URLSearchParams(location.search).has("embed");
  #stores = !this.#isEmbedded;
  #isSeedAtRisk = false;

  constructor() {
    try {
      this.text = (this.#stores && sessionStorage.getItem(KEY)) || "";
      this.seed = sessionStorage.getItem(SEED_KEY) ?? "";
    } catch {
      this.#stores = false; // The browser forbids storage.
    }
    addEventListener("beforeunload", (event) => {
      if (this.#atRisk || this.#isSeedAtRisk) event.preventDefault();
    });
  }

  /** Whether there is anything to restore in a new session. */
  get hasState() {
    return Boolean(this.text || this.seed);
  }

  /** @param {string} seed */
  storeSeed(seed) {
    this.seed = seed;
    try {
      sessionStorage.setItem(SEED_KEY, seed);
      this.#isSeedAtRisk = false;
    } catch {
      this.#isSeedAtRisk = true; // The storage is full or forbidden.
    }
  }

  /** @param {string} text @param {boolean} whole
   * @param {boolean} isRunInUrl If so, an embedded player's table comes from its host page. */
  keep(text, whole, isRunInUrl) {
    if (text && text === this.text && this.#stores) return;
    this.text = text;
    this.#atRisk = !whole || (!!text && !this.#stores && !(this.#isEmbedded && isRunInUrl));
    if (!this.#stores) return;
    try {
      sessionStorage.removeItem(KEY);
      if (text) sessionStorage.setItem(KEY, text);
    } catch {
      this.#atRisk = true; // The storage is full.
    }
  }
}
