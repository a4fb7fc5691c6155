// A receipt is the result of a run that had nothing to change, with a stamp of every path that it looked at. While those
// hold, another run would read the same and so say the same. That takes one call for each file, and none of the planner.
import { dirname, resolve } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { bulkStamper, stampOf, stampOfText } from "../base/stamp.js";
import { type OperatorFolders, operatorFolders } from "../config/operator-folders.js";
import { indexPath, unlessOutdated, unsealBlocks, wholeFileReader } from "../library/index-file.js";
import type { PrepareOptions } from "./options.js";
import type { DeliveryResult } from "./types.js";

export interface ReceiptSlot {
  path: string;
  key: string;
  folders: OperatorFolders;
}

/** One block follows, with the stamps of `paths`. */
export interface Receipt {
  result: DeliveryResult;
  paths: string[];
  locations: [path: string, real: string][];
}

/** Undefined for a run that is asked to verify, or that handles secrets. */
export function receiptSlot({ cwd = ".", env = process.env, ...options }: PrepareOptions): ReceiptSlot | undefined {
  if (options.dryRun || options.frozen || options.secretsFile !== undefined) return undefined;
  const folders = unlessBroken(() => operatorFolders(realLocation(resolve(cwd)), env));
  if (!folders) return undefined;
  // The built-in skills lie beside the code.
  const run = JSON.stringify([resolve(cwd), options, Boolean(options.confirmTrust), dirname(import.meta.url)]);
  // The home folder need not come from `env`.
  const key = `${run}${stampOfText(JSON.stringify([env, folders]))}`;
  return { path: indexPath(folders.cache, "receipts", run), key, folders };
}

/** A path that can no longer be reached has the same stamp as a missing one, but a run would name the fault. */
const isMissing = (path: string): boolean => unlessBroken(() => !lstatIfExists(path)) === true;

/** Undefined unless nothing has changed. */
export function resultByReceipt({ path, key }: ReceiptSlot): DeliveryResult | undefined {
  return unlessOutdated(() => {
    const { head, block } = unsealBlocks<Receipt>(key, wholeFileReader(path));
    const [stamps, stampAt, missing] = [block(0), bulkStamper("lstat"), stampOf(undefined)];
    const holds =
      head.paths.every((path, at) => (stamps[at] === missing ? isMissing(path) : stampAt(path) === stamps[at])) &&
      head.locations.every(([path, real]) => unlessBroken(() => realLocation(path)) === real);
    return holds ? head.result : undefined;
  });
}
