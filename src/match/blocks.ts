// Numbered blocks of 32-bit words, each of which can be read and checked without the rest.
// Layout: where each block starts and where the last one ends, then the blocks, each followed by its checksum.

const WORD_BYTES = 4;
const TABLE_START = 1;

/** Gives those bytes of a segment, or fewer if it ends before. They must stay unchanged after the next call. */
export type ReadBytes = (offset: number, length: number) => Uint8Array;

/** The bytes of a segment are not the ones that were written. Build it again. */
export class DamagedSegmentError extends Error {
  override readonly name = "DamagedSegmentError";
}

/** Seeded with the block's number, so that a sound block in the wrong place fails too. */
function checksum(words: Int32Array, block: number): number {
  let sum = ~block;
  for (let at = 0; at < words.length; at++)
    sum = (Math.imul(sum ^ (sum >>> 15), 0x2c1b3c6d) + (words[at] ?? 0) + 1) | 0;
  return sum;
}

export function packBlocks(blocks: Int32Array[]): Uint8Array {
  let end = TABLE_START + blocks.length + 1;
  const words = new Int32Array(blocks.reduce((sum, block) => sum + block.length + 1, end));
  words[0] = words.length;
  words[TABLE_START] = end;
  blocks.forEach((block, number) => {
    words.set(block, end);
    end += block.length + 1;
    words[end - 1] = checksum(block, number);
    words[TABLE_START + number + 1] = end;
  });
  return new Uint8Array(words.buffer);
}

export function blockReader(read: ReadBytes): (block: number) => Int32Array {
  const readWords = (start: number, count: number): Int32Array => {
    const bytes = read(start * WORD_BYTES, count * WORD_BYTES);
    if (bytes.length !== count * WORD_BYTES) throw new DamagedSegmentError("The segment is cut short");
    const aligned = bytes.byteOffset % WORD_BYTES === 0 ? bytes : new Uint8Array(bytes);
    return new Int32Array(aligned.buffer, aligned.byteOffset, count);
  };
  const size = readWords(0, 1)[0] ?? 0;
  // Proves the size, so that a damaged table cannot ask for gigabytes.
  readWords(Math.max(size - 1, 0), 1);

  return (block) => {
    const bounds = readWords(TABLE_START + block, 2);
    const start = bounds[0] ?? 0;
    const end = bounds[1] ?? 0;
    if (start > 0 && start < end && end <= size) {
      const stored = readWords(start, end - start);
      const words = stored.subarray(0, -1);
      if (checksum(words, block) === stored[words.length]) return words;
    }
    throw new DamagedSegmentError(`Block ${block} of the segment is damaged`);
  };
}

export function jsonBlock(value: unknown): Int32Array {
  // Node starts each buffer on a word. The block takes as many of the spaces as fill its last one.
  const { buffer, byteOffset, length } = Buffer.from(`${JSON.stringify(value)}   `);
  return new Int32Array(buffer, byteOffset, Math.floor(length / WORD_BYTES));
}

export function parseJsonBlock<T>(words: Int32Array): T {
  return JSON.parse(Buffer.from(words.buffer, words.byteOffset, words.byteLength).toString());
}
