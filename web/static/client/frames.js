// Frames: a packet's id, its codec and its payload.

export const PACKETS = Object.freeze({
  Hello: 0,
  Goodbye: 1,
  Schemas: 2,
  Message: 3,
  Texts: 4,
  ViewRadius: 32,
  SetClientId: 100,
  SetChunk: 131,
  UnloadChunk: 135,
  ServerSetBlock: 140,
  ServerSetBlocks: 141,
  ServerSetFluid: 142,
  ServerSetFluids: 143,
  EntityUpdates: 161,
  Events: 162,
});

const [RAW, DEFLATE] = [0, 2];
const MAX_PAYLOAD = 12 * 2 ** 20;

/** @param {number} id @param {Iterable<number>} payload */
export const makeFrame = (id, payload) => Uint8Array.from([id, RAW, ...payload]);

/** @param {Uint8Array<ArrayBuffer>} frame */
export async function readFrame(frame) {
  if (frame.length < 2) throw new Error("a frame ends inside its header");
  const [id, codec] = frame;
  if (codec === RAW) return { id, payload: frame.subarray(2) };
  if (codec === DEFLATE) return { id, payload: await inflate(frame.subarray(2)) };
  throw new Error(`a frame has codec ${codec}, which this client did not ask for`);
}

/** @param {Uint8Array<ArrayBuffer>} compressed */
async function inflate(compressed) {
  const { readable, writable } = new DecompressionStream("deflate-raw");
  const writer = writable.getWriter();
  // The reader meets the same errors.
  Promise.allSettled([writer.write(compressed), writer.close()]);

  const reader = readable.getReader();
  const pieces = [];
  let length = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    pieces.push({ bytes: piece.value, at: length });
    length += piece.value.length;
    if (length > MAX_PAYLOAD) throw new Error(`a packet is over ${MAX_PAYLOAD} bytes`);
  }
  const payload = new Uint8Array(length);
  for (const { bytes, at } of pieces) payload.set(bytes, at);
  return payload;
}
