// Inside the frame of a notebook's widget: see widget.js.

import { Shell } from "../shell/shell.js";
import { setTheme } from "../shell/theme.js";

export function start() {
  const shell = new Shell({ deliver: (messages) => parent.postMessage(messages, "*") });
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (typeof data === "string") setTheme(data);
    else shell.receive(data);
  });
  parent.postMessage("theme", "*");
  // It has no number, since another view of the same widget may have used the first ones.
  parent.postMessage(
    JSON.stringify([
      { do: "browser_language", args: [navigator.language] },
      { do: "open", args: [] },
    ]),
    "*",
  );
}
