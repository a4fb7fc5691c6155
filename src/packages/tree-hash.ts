import { join } from "node:path";
import { listFilesBelow } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { readFileSync, readlinkSync } from "../base/read.js";
import { compareText } from "../base/text.js";
import { LITTER } from "../ownership/litter.js";

/**
 * The lock's content hash: of paths and bytes alone, so that no change to kitbag's parsers or limits can move it.
 * A link counts as the text of its target, which is also how git checks it out where there are no links.
 */
export function treeHash(folder: string): string {
  const files = listFilesBelow(folder)
    .filter(({ path }) => !path.split("/").some((name) => name === ".git" || LITTER.has(name)))
    .map(({ path, entry }): [string, string] => {
      const file = join(folder, path);
      return [
        path.normalize(),
        sha256(entry.isSymbolicLink() ? readlinkSync(file).replaceAll("\\", "/") : readFileSync(file)),
      ];
    });
  return `sha256:${sha256(JSON.stringify(files.sort(([a], [b]) => compareText(a, b))))}`;
}
