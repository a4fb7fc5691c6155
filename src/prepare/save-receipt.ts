import { join, sep } from "node:path";
import { writeCacheFile } from "../base/cache-write.js";
import { holdsCredentials } from "../base/credentials.js";
import { watchReads } from "../base/watch-reads.js";
import { sealBlocks } from "../library/index-file.js";
import type { Receipt, ReceiptSlot } from "./receipt.js";
import type { DeliveryResult } from "./types.js";

/** Named one by one, since the XDG variables may put the settings, trust and packages in the cache's own folder. */
const CACHES = ["native", "openings", "receipts", "settings", "sources", "views"];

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
  const ignored = [...CACHES.map((name) => join(folders.cache, name)), join(folders.state, "locks")];
  const isIgnored = (read: string): boolean =>
    ignored.some((folder) => read.startsWith(folder) && (read[folder.length] ?? sep) === sep);
  const { result, reads } = await watchReads(run, isIgnored);
  if (reads && isLasting(result) && !holdsCredentials([key, result])) {
    const receipt: Receipt = { result, paths: [...reads.stamps.keys()], locations: [...reads.locations] };
    writeCacheFile(path, sealBlocks(key, receipt, [Int32Array.from(reads.stamps.values())]));
  }
  return result;
}
