// A whole run as a looping GIF. No browser can write one, so the format is set out here.

const MOST_FRAMES = 120;
const MOST_GLIDE_FRAMES = 6;
const [GLIDE_MS, FIRST_MS, LAST_MS, WHOLE_RUN_MS] = [40, 1200, 3500, 10000];
const UNCHANGED = 255;

/** Every tick of a short run. Of a long one the gaps start small, since early steps change most.
 * @param {number} length @param {Unit} unit @returns {(Frame & {ms: number})[]} */
export function timeline(length, unit) {
  const last = Math.min(length, MOST_FRAMES - 1);
  const room = Math.min(Math.floor(MOST_FRAMES / (last + 1)) - 1, MOST_GLIDE_FRAMES);
  const glides = unit === "run" ? 0 : room;
  const frames = [];
  for (let k = 0; k <= last; k++) {
    const tick = k + Math.floor((length - last) * (k / (last || 1)) ** 3);
    for (let part = 1; k && part <= glides; part++) {
      const mix = (1 - Math.cos((Math.PI * part) / (glides + 1))) / 2;
      frames.push({ tick, from: tick - 1, mix, unit, ended: false, ms: GLIDE_MS });
    }
    const ms = k === last ? LAST_MS : k ? Math.min(WHOLE_RUN_MS / last, 700) : FIRST_MS;
    frames.push({ tick, from: tick, mix: 1, unit, ended: k === last, ms });
  }
  return frames;
}

/** @param {(frame: Frame) => CanvasRenderingContext2D} paint @param {(Frame & {ms: number})[]} frames */
export async function gif(paint, frames) {
  const { width, height } = paint(frames[0]).canvas;
  /** @param {Frame} frame */
  const pixelsOf = (frame) =>
    new Uint32Array(paint(frame).getImageData(0, 0, width, height).data.buffer);
  const colours = commonest(
    [0, 0.5, 1].map((at) => pixelsOf(frames[Math.floor(at * (frames.length - 1))])),
  );
  const nearest = new Int16Array(1 << 15).fill(-1);
  const ascii = new TextEncoder();
  const size = [width & 255, width >> 8, height & 255, height >> 8];
  const table = Array.from({ length: 256 }, (_, k) => channels(colours[k] ?? 0)).flat();
  const parts = [Uint8Array.of(...ascii.encode("GIF89a"), ...size, 0xf7, 0, 0, ...table)];
  parts.push(Uint8Array.of(0x21, 0xff, 11, ...ascii.encode("NETSCAPE2.0"), 3, 1, 0, 0, 0));

  const shown = new Uint8Array(width * height).fill(UNCHANGED);
  for (const frame of frames) {
    const [pixels, changes, delay] = [
      pixelsOf(frame),
      new Uint8Array(shown.length),
      Math.round(frame.ms / 10),
    ];
    for (let k = 0; k < pixels.length; k++) {
      const bin = binOf(pixels[k]);
      if (nearest[bin] < 0) nearest[bin] = closest(colours, pixels[k]);
      changes[k] = shown[k] === nearest[bin] ? UNCHANGED : nearest[bin];
      shown[k] = nearest[bin];
    }
    parts.push(Uint8Array.of(0x21, 0xf9, 4, 5, delay & 255, delay >> 8, UNCHANGED, 0));
    parts.push(Uint8Array.of(0x2c, 0, 0, 0, 0, ...size, 0, 8), compressed(changes));
    await new Promise((resolve) => setTimeout(resolve)); // The page stays alive meanwhile.
  }
  return new Blob([...parts, Uint8Array.of(0x3b)], { type: "image/gif" });
}

/** @param {number} pixel */
const channels = (pixel) => [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
/** Five bits of each channel. @param {number} pixel */
const binOf = (pixel) => ((pixel >> 3) & 31) | ((pixel >> 6) & 992) | ((pixel >> 9) & 31744);

/** The commonest colour of each of the fullest bins. @param {Uint32Array[]} images */
function commonest(images) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const pixels of images)
    for (const pixel of pixels) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  const bins = new Map();
  for (const [pixel] of [...counts].sort((a, b) => b[1] - a[1])) {
    if (bins.size < UNCHANGED && !bins.has(binOf(pixel))) bins.set(binOf(pixel), pixel);
  }
  return [...bins.values()];
}

/** @param {number[]} colours @param {number} pixel */
function closest(colours, pixel) {
  const wanted = channels(pixel);
  const gaps = colours.map((colour) =>
    binOf(colour) === binOf(pixel)
      ? 0
      : Math.hypot(...channels(colour).map((v, j) => v - wanted[j])),
  );
  return gaps.indexOf(Math.min(...gaps));
}

/** LZW codes, in blocks of up to 255 bytes. @param {Uint8Array} indices */
function compressed(indices) {
  const [CLEAR, END] = [256, 257];
  const codes = new Uint16Array(4096 << 8);
  /** @type {number[]} */
  const bytes = [];
  let [bits, filled, size, next, prefix] = [0, 0, 9, END + 1, indices[0]];
  /** @param {number} code */
  const emit = (code) => {
    bits |= code << filled;
    for (filled += size; filled >= 8; filled -= 8, bits >>= 8) bytes.push(bits & 255);
  };
  emit(CLEAR);
  for (let k = 1; k < indices.length; k++) {
    const key = (prefix << 8) | indices[k];
    if (codes[key]) {
      prefix = codes[key];
      continue;
    }
    emit(prefix);
    prefix = indices[k];
    if (next === 4096) {
      emit(CLEAR);
      codes.fill(0);
      [size, next] = [9, END + 1];
    } else {
      if (next === 1 << size) size++;
      codes[key] = next++;
    }
  }
  emit(prefix);
  if (next === 1 << size && size < 12) size++;
  emit(END);
  bytes.push(bits);
  const blocks = [];
  for (let at = 0; at < bytes.length; at += 255)
    blocks.push(Math.min(255, bytes.length - at), ...bytes.slice(at, at + 255));
  return Uint8Array.from([...blocks, 0]);
}
