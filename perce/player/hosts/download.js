// The site's .bin files, which are compressed whether its host does that or not.

/** @param {URL} address */
export async function download(address) {
  const { ok, body } = await fetch(address);
  if (!ok || !body) throw Error(`${address} could not be downloaded`);
  const plain = new Response(body.pipeThrough(new DecompressionStream("gzip")));
  return new Uint8Array(await plain.arrayBuffer());
}
