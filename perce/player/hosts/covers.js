// Tell a click on the plot from one that only closes something.

const RETURN_MS = 100;

/** A press beside an open list, or beside a sidebar that lies over the page, is meant to close it.
 * One that brings the window to the front is meant only to get the keyboard back.
 * @param {string} lists @param {string} sidebar Selectors.
 * @returns {() => boolean} Whether the last press was such a one. */
export function watchCovers(lists, sidebar) {
  let [covered, focusedAt] = [false, -Infinity];
  addEventListener("focus", ({ timeStamp }) => {
    focusedAt = timeStamp;
  });
  const look = (/** @type {Event} */ { timeStamp }) => {
    // In a frame, every first click brings the focus, and nobody means it for that.
    const framed = window !== window.top;
    const returning = !framed && (!document.hasFocus() || timeStamp - focusedAt < RETURN_MS);
    const [side, player] = [sidebar, "[data-testid=player]"].map((selector) =>
      document.querySelector(selector)?.getBoundingClientRect(),
    );
    covered =
      returning ||
      !!document.querySelector(lists) ||
      (!!side && !!player && side.right > player.left);
  };
  addEventListener("pointerdown", look, true); // Before they are closed.
  return () => covered;
}
