// A page in one file starts with this. perce/views/standalone.py compressed all the rest.

/** @param {string} id */
function unpacked(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length).map((_, k) => text.charCodeAt(k));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @param {string} tag @param {string} textContent */
function add(tag, textContent, type = "") {
  document.head.append(Object.assign(document.createElement(tag), { type, textContent }));
}

Promise.all([unpacked("code").json(), unpacked("scene").arrayBuffer()]).then(([code, scene]) => {
  const imports = Object.entries(code.modules).map(([name, source]) => [
    name,
    `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`,
  ]);
  add("style", code.style);
  add("script", code.plotly);
  add("script", JSON.stringify({ imports: Object.fromEntries(imports) }), "importmap");
  import(imports[0][0]).then(({ start }) => start(new Uint8Array(scene)));
});
