// Each class's colour and marker. After ten, the colours come round again with other markers.

/** @param {number} corners @param {(k: number) => number} radius @returns {XY[]} */
const around = (corners, radius) =>
  Array.from({ length: corners }, (_, k) => {
    const angle = (2 * Math.PI * k) / corners;
    return [radius(k) * Math.sin(angle), -radius(k) * Math.cos(angle)];
  });

/** @param {XY[]} outline @param {number} angle @returns {XY[]} */
const turned = (outline, angle) =>
  outline.map(([x, y]) => [
    x * Math.cos(angle) - y * Math.sin(angle),
    x * Math.sin(angle) + y * Math.cos(angle),
  ]);

/** @param {number[]} numbers @returns {XY[]} */
const pairs = (...numbers) => numbers.flatMap((x, k) => (k % 2 ? [] : [[x, numbers[k + 1]]]));

const TRIANGLE = pairs(0, -1, 1.155, 0.5, -1.155, 0.5);
const ARM = pairs(-0.4, -0.4, -0.4, -1.2, 0.4, -1.2);
const CROSS = [0, 1, 2, 3].flatMap((k) => turned(ARM, (k * Math.PI) / 2));

/** Plotly's name, the size that makes it look as large as the circle, and its outline at radius 1.
 * @type {[name: string, scale: number, outline: XY[]][]} */
const SYMBOLS = [
  ["circle", 1, []],
  ["triangle-up", 1.125, TRIANGLE],
  ["square", 0.88, pairs(-1, -1, 1, -1, 1, 1, -1, 1)],
  ["diamond", 0.92, around(4, () => 1.3)],
  ["cross", 1, CROSS],
  ["x", 1, turned(CROSS, Math.PI / 4)],
  ["triangle-down", 1.125, turned(TRIANGLE, Math.PI)],
  ["pentagon", 1.15, around(5, () => 1)],
  ["star", 1, around(10, (k) => (k % 2 ? 0.535 : 1.4))],
  ["bowtie", 1, pairs(1, 1, 1, -1, -1, 1, -1, -1)],
];

/** The name of a class's colour in the palette. @param {number} label */
export const colourOf = (label) => `class${label % SYMBOLS.length}`;

/** @param {number} label */
export const symbolOf = (label) =>
  SYMBOLS[(label + Math.floor(label / SYMBOLS.length)) % SYMBOLS.length];

/** A class's marker, for Plotly. @param {number} label @param {number} radius */
export function plotlyMarker(label, radius, hollow = false) {
  const [name, scale] = symbolOf(label);
  return {
    color: `$${colourOf(label)}`,
    symbol: name + (hollow ? "-open" : ""),
    size: 2 * radius * scale,
    line: { width: hollow ? 1.8 : 0.6, color: "$background" },
  };
}

/** The same, for a line of text. @param {number} label */
export function classIcon(label) {
  const [, scale, outline] = symbolOf(label);
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "-1.75 -1.75 3.5 3.5");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", "icon symbol");
  svg.style.fill = `var(--${colourOf(label)})`;
  const corners = outline.map(([x, y]) => `${x * scale},${y * scale}`).join(" ");
  svg.innerHTML = corners ? `<polygon points="${corners}"/>` : '<circle r="1"/>';
  return svg;
}
