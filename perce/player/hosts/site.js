// The static site: a recorded first screen at once, and then Python in a worker.

import { unpack } from "../model/scene.js";
import { _, loadLanguage, useWording, wording } from "../model/text.js";
import { Shell } from "../shell/shell.js";
import { Address } from "./address.js";
import { download } from "./download.js";
import { Keeper } from "./keeper.js";

/** @type {{page: string, languages: string[], recorded: Recorded[], opening?: [page: string, link: string]}} */
const site = JSON.parse(document.getElementById("site")?.textContent ?? "");
/** Fields of a link that say nothing about what to show. */
const ASIDE = /^(lang$|embed|utm_|fbclid|gclid)/;
const assets = new URL("../", import.meta.url);
const root = new URL("../", assets);

/** @param {string} page */
const addressOf = (page) => new URL(page === "playground" ? "./" : `${page}/`, root).href;
const pageInAddress = () =>
  /^(\w+)\//.exec(location.pathname.slice(root.pathname.length))?.[1] ?? "playground";

/** The recording that fits the address, set to open where that says. */
async function recording(/** @type {string} */ language) {
  const given = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
  const step = given.get("step");
  const fields = [...given].filter(([name]) => !(name === "step" || ASIDE.test(name)));
  const fitting = site.recorded.find(
    ({ needed, allowed }) =>
      Object.keys(needed).every((name) => given.has(name)) &&
      fields.every(([name, value]) => value === needed[name] || value === allowed[name]),
  );
  if (!fitting || !/^\d{1,9}$/.test(step ?? "0")) return null;
  /** @type {{surround: Surround, scene: Scene}} */
  const shown = unpack(await download(new URL(`screens/${language}/${fitting.file}`, assets)));
  if (given.has("lang")) shown.scene.link = `lang=${language}&${shown.scene.link}`;
  if (step) shown.scene.start = Number(step);
  return shown;
}

/** Python cannot hear of a newer change while it works. But it can try to read a blob, and see
 * that it has been revoked; unlike shared memory, that needs no special headers. */
class Python {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{messages: string, token: string}[]} */
  #unsent = [];
  #token = "";

  /** @param {string} messages */
  send(messages) {
    URL.revokeObjectURL(this.#token);
    this.#token = URL.createObjectURL(new Blob(["1"]));
    this.#unsent.push({ messages, token: this.#token });
    this.#flush();
  }

  /** @param {Shell} shell */
  start(shell) {
    const failed = _("Python could not start in this browser. Check the connection, and reload.");
    this.#worker = new Worker(new URL("hosts/worker.js", assets), { type: "module" });
    this.#worker.onerror = () => shell.fail(failed);
    this.#worker.onmessage = ({ data }) => {
      if (data === "ready") shell.ready();
      else if (data === "failed") shell.fail(failed);
      else if (data === "fault") shell.fail();
      else shell.receive(data);
    };
    this.#flush();
  }

  #flush() {
    if (this.#worker) for (const job of this.#unsent.splice(0)) this.#worker.postMessage(job);
  }
}

async function start() {
  const [keeper, python] = [new Keeper(), new Python()];
  const options = new URLSearchParams(location.search);
  const language =
    [options.get("lang"), navigator.language]
      .map((tag) => tag?.toLowerCase().split("-")[0] ?? "")
      .find((code) => site.languages.includes(code)) ?? "en";
  await loadLanguage(language);
  useWording({ ...wording, language });
  const shell = new Shell({
    deliver: (messages) => python.send(messages),
    keeper,
    embedded: options.get("embed") === "true",
    theme: /light|dark/.exec(options.getAll("embed_options").join())?.[0],
    site: {
      logo: new URL("logo.svg", assets).href,
      addressOf,
      newAddress: (page) => new Address(addressOf(page)),
      // The address stays until Python gives the next one, so that a reload loses nothing.
      go: (page) => shell.send({ do: "enter", args: [page, ""] }),
      arrive({ page, pages, link }) {
        const address = `${addressOf(page)}?${options.has("embed") ? "embed=true&" : ""}${link}`;
        if (page !== pageInAddress()) history.pushState(null, "", address);
        document.title = [pages[page], "perce"].filter(Boolean).join(" · ");
      },
    },
  });
  const enter = () =>
    shell.send({ do: "enter", args: [pageInAddress(), location.search.slice(1)] });
  addEventListener("popstate", enter);
  addEventListener("hashchange", () => location.reload());

  // Without a recording the page only waits longer.
  const shown = await recording(language).catch(() => null);
  shell.send({ do: "browser_language", args: [navigator.language] });
  enter();
  const fragment = location.hash.slice(1);
  if (keeper.hasState || fragment || options.has("unlinked"))
    shell.send({ do: "bring", args: [fragment, keeper.text, keeper.seed] });
  if (shown) {
    shell.showRecording(shown.surround, shown.scene);
    // Python's download must not hold up the picture. A hidden tab gets no frames.
    await new Promise((drawn) => {
      requestAnimationFrame(() => setTimeout(drawn));
      setTimeout(drawn, 300);
    });
  }
  python.start(shell);
}

const asides = [...new URLSearchParams(location.search).keys()].every((name) => ASIDE.test(name));
const [firstPage, firstLink] = (asides && site.opening) || [];
const search = `${location.search ? `${location.search}&` : "?"}${firstLink}`;
if (firstPage && firstPage !== site.page) location.replace(addressOf(firstPage) + search);
else {
  if (firstPage) history.replaceState(null, "", search);
  // A relative address would be read again on the next page.
  document.querySelector("[rel=icon]")?.setAttribute("href", new URL("icon.svg", assets).href);
  start();
}
