// The player inside a Streamlit page: scenes in, and messages out.

import { unpack } from "../model/scene.js";
import { loadLanguage } from "../model/text.js";
import { Address } from "./address.js";
import { Connection, Extras } from "./connection.js";
import { watchCovers } from "./covers.js";
import { Keeper } from "./keeper.js";
import { Outbox } from "./outbox.js";
import { followSlider } from "./slider.js";
import { keepTyping, onChangeSent, onWidgetUsed } from "./widgets.js";

/** @typedef {{data: Uint8Array, parentElement: HTMLElement, setStateValue: (name: string, value: object) => void}} Component */

const LISTS = "[role=listbox], [role=menu], [data-testid=stPopoverBody]";
const EMPTY_SIDEBAR = "[data-testid=stSidebarUserContent] > div > :empty";

/** @param {"script" | "link"} tag @param {object} properties */
function load(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement(tag), { onload, onerror, ...properties }),
    );
  });
}

const loaded = Promise.all([
  // Any st.plotly_chart would replace the global, so keep this reference.
  load("script", { src: new URL("../plotly.min.js", import.meta.url) }).then(() => Plotly),
  load("link", { rel: "stylesheet", href: new URL("../player.css", import.meta.url) }),
]);

const outbox = new Outbox();
const keeper = new Keeper();
const extras = new Extras(keeper);
/** What follows the # of the address that this tab was opened with. The server never saw it. */
let fragment = location.hash.slice(1);
/** This machine's address on the network, if it serves a class. */
let publicHost = "";
addEventListener("hashchange", () => location.reload());

onWidgetUsed((key) => outbox.used.add(key));
keepTyping();
onChangeSent(() => outbox.pending.length || latest?.player.clock.rest());
followSlider(() => latest?.player.live);
const isCovered = watchCovers(LISTS, "[data-testid=stSidebar]");

/** @param {HTMLElement} parent @param {any} plotly @param {Scene} scene */
function connect(parent, plotly, scene) {
  if (outbox.isFromNewServer(scene) && (keeper.hasState || fragment || scene.awaiting)) {
    outbox.startOver([{ do: "bring", args: [fragment, keeper.text, keeper.seed] }], scene);
    fragment = "";
  } else {
    outbox.settle(scene);
    outbox.flush(); // What the page before this one could not deliver.
  }
  const host = { plotly, outbox, isCovered, isLive: () => true };
  return new Connection(parent, scene, host, new Address(location.href, () => publicHost));
}

/** A restarted server may have been handed an older address than the one on show.
 * @param {Connection} connection @param {Scene} scene */
function showOrRestore(connection, scene) {
  const { link } = connection.player.scene;
  if (!outbox.isFromNewServer(scene) || (scene.link === link && !keeper.hasState))
    return connection.show(scene);
  const restore = { do: "restore", args: [link] };
  outbox.startOver([restore, { do: "bring", args: ["", keeper.text, keeper.seed] }], scene);
}

/** A connection outlives reruns, as its element does. @type {WeakMap<HTMLElement, Connection>} */
const connections = new WeakMap();
/** @type {Connection | undefined} */
let latest;
/** @type {MutationObserver | undefined} */
let watcher;

/**
 * A component outside the player's fragment asks for a whole run where Streamlit omits one. After a
 * restart it reconnects but runs nothing, and the fragment is unknown to the new server. And it
 * keeps the last page's sidebar, empty, until one more run has ended.
 * @param {Component} component
 */
function rerunWhenDue({ parentElement, setStateValue }) {
  const [connection, script] = ["data-test-connection-state", "data-test-script-state"];
  const app = parentElement.closest(`[${connection}]`);
  let askedAboutSidebar = false;
  watcher?.disconnect();
  watcher = new MutationObserver((changes) => {
    if (app?.getAttribute(connection) !== "CONNECTED") return;
    const ended = app.getAttribute(script) === "notRunning";
    const leftOver = ended && !askedAboutSidebar && !!app.querySelector(EMPTY_SIDEBAR);
    askedAboutSidebar ||= leftOver;
    if (leftOver || changes.some((change) => change.attributeName === connection))
      setStateValue("rerun", { at: Date.now() });
  });
  if (app) watcher.observe(app, { attributeFilter: [connection, script] });
}

/** @param {Component} component @param {any} plotly @param {Scene} scene */
function showScene({ parentElement, setStateValue }, plotly, scene) {
  outbox.deliver = (state) => setStateValue("outbox", state);
  const known = connections.get(parentElement);
  const connection = known ?? connect(parentElement, plotly, scene);
  connections.set(parentElement, connection);
  if (known) showOrRestore(connection, scene);
  latest = connection;
  // Streamlit also cleans up after a scene that a newer one overtook while it was being read.
  return () => parentElement.isConnected || connection.close();
}

/** @param {Uint8Array} bytes See `as_sent` in perce/hosts/streamlit/page.py. */
async function read(bytes) {
  const packed = bytes.slice(1);
  const inflated = () => new Response(packed).body?.pipeThrough(new DecompressionStream("deflate"));
  const data = unpack(
    bytes[0] ? new Uint8Array(await new Response(inflated()).arrayBuffer()) : packed,
  );
  if (data.wording) await loadLanguage(data.wording.language);
  return data;
}

/** Each waits for the one before, which keeps the roles in order. @type {Promise<any>} */
let reading = Promise.resolve();

/** Python mounts one component in several roles. @param {Component} component */
export async function mount(component) {
  reading = Promise.allSettled([reading]).then(() => read(component.data));
  const [data, [plotly]] = await Promise.all([reading, loaded]);
  if (data.role === "watcher") {
    publicHost = data.publicHost;
    if (data.link && !location.search) history.replaceState(history.state, "", `?${data.link}`);
    return rerunWhenDue(component);
  }
  const cleanUp = data.role ? undefined : showScene(component, plotly, data);
  extras.take(data, latest?.player);
  return cleanUp;
}
