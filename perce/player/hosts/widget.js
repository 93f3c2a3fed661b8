// A notebook's widget: a frame around the shell, so that neither gets the other's keys or styles.
// perce/hosts/notebook.py is the other end, and notebook.js runs inside.

const PART = 2_000_000;
const HEIGHT = 660;

/** JupyterLab, VS Code and Colab each mark their theme in their own way. */
function theme() {
  const { dataset, classList } = document.body;
  if (dataset.jpThemeLight) return dataset.jpThemeLight === "true" ? "light" : "dark";
  if (dataset.vscodeThemeKind) return classList.contains("vscode-dark") ? "dark" : "light";
  return document.documentElement.getAttribute("theme") ?? "";
}

/** @param {{model: any, el: HTMLElement}} view */
function render({ model, el }) {
  const [id, frame] = [Math.random(), document.createElement("iframe")];
  Object.assign(frame, { title: "Perceptron playground", allow: "fullscreen" });
  frame.style.cssText = `display:block;width:100%;height:${HEIGHT}px;border:0`;
  /** @param {unknown} data */
  const tell = (data) => frame.contentWindow?.postMessage(data, "*");

  /** @param {{page?: number}} content @param {DataView[]} buffers */
  const fromPython = ({ page }, [{ buffer, byteOffset, byteLength }]) => {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    if (page === id) frame.srcdoc = new TextDecoder().decode(bytes);
    else if (page === undefined) tell(bytes);
  };
  /** @param {MessageEvent} event */
  const fromFrame = ({ source, data }) => {
    if (source !== frame.contentWindow || typeof data !== "string") return;
    if (data === "theme") return tell(theme());
    for (let at = 0; at < data.length; at += PART)
      model.send({ part: data.slice(at, at + PART), last: at + PART >= data.length });
  };
  const watcher = new MutationObserver(() => tell(theme()));
  watcher.observe(document.body, { attributes: true });
  model.on("msg:custom", fromPython);
  addEventListener("message", fromFrame);
  el.append(frame);
  model.send({ page: id });
  return () => {
    watcher.disconnect();
    model.off("msg:custom", fromPython);
    removeEventListener("message", fromFrame);
  };
}

export default { render };
