// Follow the page's theme and type size.

/** Sets the palette as CSS variables too. @param {HTMLElement} root @param {Scene["palette"]} palette @returns {Look} */
export function lookOf(root, palette) {
  const style = getComputedStyle(root);
  const page = /^#([0-9a-f]{2})/i.exec(style.getPropertyValue("--st-background-color").trim());
  const chosen = document.documentElement.dataset.theme;
  const system = matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = page ? Number.parseInt(page[1], 16) < 128 : chosen ? chosen === "dark" : system;
  const look = {
    colours: dark ? palette.dark : palette.light,
    unit: Number.parseFloat(style.fontSize) / 15,
    font: style.fontFamily,
    smallest: root.classList.contains("presenting") ? 15 : 0,
  };
  const theme = dark ? "dark" : "light";
  if (root.dataset.theme !== theme) {
    root.dataset.theme = root.style.colorScheme = theme;
    for (const [name, colour] of Object.entries(look.colours))
      root.style.setProperty(`--${name}`, colour);
  }
  return look;
}
