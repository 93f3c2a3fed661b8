// Read the bytes that perce/views/packing.py writes.

const ARRAYS = {
  float64: Float64Array,
  int32: Int32Array,
  int16: Int16Array,
  uint16: Uint16Array,
  uint8: Uint8Array,
};

/** @param {Uint8Array} bytes @returns {any} */
export function unpack(bytes) {
  // Streamlit hands over an unaligned view, and typed arrays need alignment.
  const buffer = new Uint8Array(bytes).buffer;
  const headerLength = new DataView(buffer).getUint32(0, true);
  const base = Math.ceil((4 + headerLength) / 8) * 8;
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength));
  return JSON.parse(header, (_key, value) => {
    if (!value?.$array) return value;
    const kind = /** @type {keyof typeof ARRAYS} */ (value.$array);
    const array = new ARRAYS[kind](buffer, base + value.at, value.length);
    if (!value.scale) return array;
    const decimals = new Float64Array(array);
    for (let k = 0; k < decimals.length; k++) decimals[k] /= value.scale;
    return decimals;
  });
}
