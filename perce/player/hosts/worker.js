// Start Python for the static site, and lend it what perce/hosts/site/worker.py asks of a browser.

import { unpack } from "../model/scene.js";
import { download } from "./download.js";

const PACKAGES = "/home/pyodide";
/** @param {string} name */
const asset = (name) => new URL(`../${name}`, import.meta.url);

/** @type {string[]} */
const waiting = [];
let token = "";
/** @type {any} */
let pyodide;
/** @type {any} */
let highs;
let solverState = "missing";

// A host that does not know .wasm sends the wrong type, which this would refuse.
const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = async (coming, imports) => {
  const [response, type] = [await coming, "application/wasm"];
  const typed = response.headers.get("content-type") === type;
  const headers = { "content-type": type };
  return instantiateStreaming(typed ? response : new Response(response.body, { headers }), imports);
};

/** Python cannot wait for a promise. @param {string | URL} address */
function readNow(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** @param {Uint8Array} bundle */
function install(bundle) {
  for (const [name, content] of Object.entries(unpack(bundle))) {
    pyodide.FS.mkdirTree(`${PACKAGES}/${name}`.replace(/\/[^/]*$/, ""));
    pyodide.FS.writeFile(`${PACKAGES}/${name}`, content, { canOwn: true });
  }
}

/** As `minimise` in perce/learn/solver.py. @param {any} programme */
function minimise({ cost, values, columns, rows, options }) {
  const size = { numRows: rows, numCols: cost.length };
  /** @param {number} length @param {number} value */
  const all = (length, value) => new Float64Array(length).fill(value);
  const starts = Int32Array.from({ length: rows + 1 }, (_, i) => (i * values.length) / rows);
  const entries = { indices: Int32Array.from(columns), values: Float64Array.from(values) };
  const data = {
    ...size,
    colCost: Float64Array.from(cost),
    colLower: all(cost.length, -1),
    colUpper: all(cost.length, 1),
    rowLower: all(rows, -highs.infinity),
    rowUpper: all(rows, 0),
    matrix: { format: "csr", ...size, starts, ...entries },
  };
  return highs.withModel(data, (/** @type {any} */ model) => {
    model.options.set({ output_flag: false, ...options });
    model.run();
    const statuses = highs.constants.modelStatus;
    const status = Object.keys(statuses).find((name) => statuses[name] === model.getModelStatus());
    return JSON.stringify({ status, v: [...model.getSolution().colValue] });
  });
}

const browser = {
  post: (/** @type {any} */ answer) => postMessage(answer.toJs()),
  superseded: () => !readNow(token),
  download: (/** @type {string} */ name) => readNow(asset(name)),
  install: (/** @type {any} */ bundle) => install(bundle.toJs()),
  solverState: () => solverState,
  minimise: (/** @type {any} */ programme) => minimise(unpack(programme.toJs())),
};

async function loadSolver() {
  try {
    // A module that failed to load is not asked for again under the same address.
    const { default: load } = await import(`${asset("solver/highs.js")}#${Date.now()}`);
    highs = await load();
    solverState = "ready";
  } catch {
    solverState = "failed";
  }
}

async function startPython() {
  const [code, catalogue] = await Promise.all([
    download(asset("python/first.bin")),
    fetch(asset("python/catalogue.json")).then((response) => response.text()),
    loadPython(),
  ]);
  install(code);
  return pyodide.pyimport("perce.hosts.site.worker").Worker(browser, catalogue);
}

async function loadPython() {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(asset(`pyodide/${name}`).href)),
  );
  const env = { PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" };
  pyodide = await loadPyodide({ indexURL: asset("pyodide/").href, createPyodideModule, env });
}

let busy = true;
/** @type {any} */
let python;

async function work() {
  // Take all that has come in the meantime, so that only the newest state is drawn.
  let done = false;
  busy = true;
  while (!done) {
    try {
      done = python.work(`[${waiting.splice(0).join()}]`);
    } catch (error) {
      console.error(error);
      postMessage("fault");
      break;
    }
    if (!done) await loadSolver();
  }
  if (solverState === "failed") solverState = "missing";
  busy = false;
}

addEventListener("message", ({ data }) => {
  waiting.push(data.messages.slice(1, -1));
  token = data.token;
  // A revoked token means that a newer message is already on its way.
  if (!busy && readNow(token)) work();
});

startPython().then(
  (started) => {
    python = started;
    postMessage("ready");
    work();
  },
  (error) => {
    console.error(error);
    postMessage("failed");
  },
);
