import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { isSystemError } from "../base/errors.js";
import { stampOfText } from "../base/stamp.js";
import {
  blockReader,
  DamagedSegmentError,
  jsonBlock,
  packBlocks,
  parseJsonBlock,
  type ReadBytes,
} from "../match/blocks.js";

/** A file of the stored index is gone, or no longer true of the skills. */
export class OutdatedIndexError extends DamagedSegmentError {}

/** Undefined if the work met a part of the index that is damaged, gone or out of date. */
export function unlessOutdated<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof DamagedSegmentError) return undefined;
    throw error;
  }
}

function orOutdated<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw isSystemError(cause) ? new OutdatedIndexError(cause.message, { cause }) : cause;
  }
}

/** Two keys may share a path, so a file also holds its whole key. */
export function indexPath(
  cache: string,
  kind: "sources" | "openings" | "views" | "settings" | "receipts",
  key: string,
): string {
  return join(cache, kind, [key, `${key}.`.repeat(2)].map((text) => (stampOfText(text) >>> 0).toString(36)).join(""));
}

export function bytesReader(bytes: Uint8Array): ReadBytes {
  return (offset, length) => bytes.subarray(offset, offset + length);
}

export function wholeFileReader(path: string): ReadBytes {
  return bytesReader(orOutdated(() => readFileSync(path)));
}

/** Holds the file open only until the synchronous work at hand is done, so that there is nothing to close. */
export function fileReader(path: string): ReadBytes {
  let file: { descriptor: number; size: number } | undefined;
  function open(): NonNullable<typeof file> {
    const descriptor = openSync(path, "r");
    void Promise.resolve().then(() => {
      file = undefined;
      closeSync(descriptor);
    });
    return { descriptor, size: fstatSync(descriptor).size };
  }
  return (offset, length) =>
    orOutdated(() => {
      file ??= open();
      if (offset < 0 || offset + length > file.size) return new Uint8Array();
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(file.descriptor, bytes, 0, length, offset));
    });
}

/** A JSON head and blocks of numbers, which only this build will read, and only under the same key. */
export function sealBlocks(key: string, head: unknown, blocks: Int32Array[] = []): Uint8Array {
  return packBlocks([jsonBlock([BUILD_ID, key]), jsonBlock(head), ...blocks]);
}

export function unsealBlocks<Head>(key: string, read: ReadBytes): { head: Head; block(number: number): Int32Array } {
  const block = blockReader(read);
  if (Buffer.compare(bytesOf(jsonBlock([BUILD_ID, key])), bytesOf(block(0))) !== 0)
    throw new OutdatedIndexError("The file was written for something else");
  return { head: parseJsonBlock(block(1)), block: (number) => block(2 + number) };
}

export function bytesOf(block: Int32Array): Uint8Array {
  return new Uint8Array(block.buffer, block.byteOffset, block.byteLength);
}

/** Padded with zeros. */
export function blockOf(bytes: Uint8Array): Int32Array {
  const block = new Int32Array(Math.ceil(bytes.length / Int32Array.BYTES_PER_ELEMENT));
  bytesOf(block).set(bytes);
  return block;
}
