import { join, sep } from "node:path";
import { writeCacheFile } from "../base/cache-write.js";
import { holdsCredentials } from "../base/credentials.js";
import { isInside } from "../base/paths.js";
import { watchReads } from "../base/watch-reads.js";
import { sealBlocks } from "../library/index-file.js";
import type { Receipt, ReceiptSlot } from "./receipt.js";
import type { DeliveryResult } from "./types.js";

/** A fault of the file system may pass without a trace in any stamp. */
function isLasting({ changes, diagnostics }: DeliveryResult): boolean {
  return (
    changes.length === 0 && !diagnostics.some(({ severity, code }) => severity === "error" || code === "FILE_SYSTEM")
  );
}

/** Does the run, and leaves a receipt if it had nothing to change. */
export async function withReceipt(
  { path, key, folders }: ReceiptSlot,
  run: () => Promise<DeliveryResult>,
): Promise<DeliveryResult> {
  // Every run writes in these, and no result depends on them.
  const [cache, locks] = [folders.cache + sep, join(folders.state, "locks")];
  const { result, reads } = await watchReads(run, (read) => read.startsWith(cache) || read.startsWith(locks));
  if (reads && isLasting(result) && !isInside(folders.cache, result.root) && !holdsCredentials(result)) {
    const receipt: Receipt = { result, paths: [...reads.stamps.keys()], locations: [...reads.locations] };
    writeCacheFile(path, sealBlocks(key, receipt, [Int32Array.from(reads.stamps.values())]));
  }
  return result;
}
