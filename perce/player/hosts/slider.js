// Streamlit reports its slider only a moment after its release. This follows it until then.

const SLIDER = "[data-testid=stSidebar] [data-testid=stSlider]";
/** Streamlit waits 200 ms, and longer on a busy page. */
const UNREPORTED_MS = 400;
const MOVING_KEYS = /^(Arrow|Page|Home|End)/;

let lastMoved = -Infinity;
/** The last event of a pointer that holds the slider. @type {PointerEvent | undefined} */
let holding;

/** @param {() => import("../controls/live.js").Live | undefined} live */
export function followSlider(live) {
  /** @type {MutationObserver | undefined} */
  let watcher;
  /** @param {Event} event */
  const sliderAt = ({ target }) => (target instanceof Element ? target.closest(SLIDER) : null);
  addEventListener("pointerover", (event) => sliderAt(event) && live()?.prepare(), true);
  addEventListener(
    "pointerdown",
    (event) => {
      const input = sliderAt(event)?.querySelector("input");
      if (!input) return;
      holding = event;
      live()?.prepare();
      watcher?.disconnect();
      watcher = new MutationObserver(() => live()?.drag(Number(input.ariaValueText)));
      watcher.observe(input, { attributeFilter: ["aria-valuetext"] });
    },
    true,
  );
  addEventListener(
    "keydown",
    (event) => {
      if (event.isTrusted && sliderAt(event))
        lastMoved = MOVING_KEYS.test(event.key) ? performance.now() : -Infinity;
    },
    true,
  );
  addEventListener(
    "pointermove",
    (event) => {
      holding &&= event;
    },
    true,
  );
  const release = () => {
    holding = undefined;
    if (!watcher) return;
    lastMoved = performance.now();
    live()?.release();
    watcher.disconnect();
    watcher = undefined;
  };
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, true);
}

/** A slider that is replaced before it reports never does so. So the new one is pressed where
 * the pointer is, or is moved by keys to the old one's place.
 * @param {HTMLInputElement} old @param {HTMLInputElement} fresh */
export async function finishSliding(old, fresh) {
  if (holding) {
    const { pointerId, pointerType, clientX, clientY } = holding;
    const press = { pointerId, pointerType, clientX, clientY, bubbles: true };
    const track = fresh.closest("[data-orientation]");
    return track?.dispatchEvent(new PointerEvent("pointerdown", press));
  }
  if (performance.now() - lastMoved > UNREPORTED_MS) return;
  const direction = () => Math.sign(Number(old.ariaValueText) - Number(fresh.ariaValueText));
  const way = direction();
  for (let before = ""; way && direction() === way && fresh.value !== before; await null) {
    before = fresh.value;
    const key = way > 0 ? "ArrowRight" : "ArrowLeft";
    fresh.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }
}
