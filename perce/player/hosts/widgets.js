// Watch Streamlit's widgets, so that no change made in one is lost or applied out of turn.

import { finishSliding } from "./slider.js";

const WIDGET = "[class*=st-key-control-]";

/** Python must learn which came first, a change to a widget or a message from the player.
 * @param {(key: string) => void} note */
export function onWidgetUsed(note) {
  /** @param {Event} event */
  const listener = ({ target }) => {
    const widget = target instanceof Element && target.closest(WIDGET);
    if (widget) note(/st-key-(\S+)/.exec(widget.className)?.[1] ?? "");
  };
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, listener, true);
}

/** When a widget's change is on its way to Python, or about to be. @param {() => void} act */
export function onChangeSent(act) {
  const [app, state] = [document.querySelector("[data-testid=stApp]"), "data-test-script-state"];
  const watcher = new MutationObserver(
    () => app?.getAttribute(state) === "rerunRequested" && act(),
  );
  if (app) watcher.observe(app, { attributeFilter: [state] });
  /** @param {KeyboardEvent} event */
  const entered = ({ key, target }) => {
    if (key === "Enter" && target instanceof Element && target.closest(WIDGET)) act();
  };
  addEventListener("keydown", entered, true);
}

/** A widget is replaced when its value changes elsewhere. The focus and the typing move with it. */
export function keepTyping() {
  /** @type {MutationObserver | undefined} */
  let watcher;
  let typed = false;
  addEventListener(
    "input",
    () => {
      typed = true;
    },
    true,
  );
  addEventListener(
    "keydown",
    ({ key }) => {
      typed &&= key !== "Enter";
    },
    true,
  );
  addEventListener("focusin", ({ target: old }) => {
    watcher?.disconnect();
    typed = false;
    if (!(old instanceof HTMLInputElement) || old.role) return;
    const widget = old.closest(WIDGET);
    if (!widget?.parentElement) return;
    const row = widget.parentElement;
    const place = [...row.children].indexOf(widget);
    watcher = new MutationObserver(() => {
      const [fresh, unsent] = [row.children[place]?.querySelector("input"), typed];
      if (old.isConnected || !fresh || fresh.ariaLabel !== old.ariaLabel) return;
      fresh.focus();
      if (fresh.type === "range") return finishSliding(old, fresh);
      fresh.select();
      // As if typed, so that Streamlit sees it.
      if (unsent) document.execCommand("insertText", false, old.value);
    });
    watcher.observe(row, { childList: true, subtree: true });
  });
}
