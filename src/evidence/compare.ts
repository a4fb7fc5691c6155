import { UserError } from "../base/errors.js";
import { type Capture, MOST_CAPTURED } from "./capture.js";
import { type Entry, idOf, modeOf, SUBMODULE_MODE } from "./objects.js";
import { decodePath, differingPaths, type RawPath } from "./raw-path.js";
import type { Scan } from "./scan.js";
import { withScratchRepository } from "./scratch-repository.js";
import type { Change } from "./types.js";

export interface CompareOptions {
  /** Leaves out the files for whose path, from the worktree's root, this is true. */
  exclude?: (path: string) => boolean;
}

export interface Comparison {
  changes: Change[];
  /** As `git diff` prints it. */
  patch: string;
}

const STATUSES: Record<string, Change["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** With `-z`, git writes a record and the paths of each change, then the counts of each, then the patch. */
function parseDiff(output: Buffer): Comparison {
  let at = 0;
  const next = (): string => {
    const start = at;
    at = output.indexOf(0, start) + 1;
    return output.toString("utf8", start, at - 1);
  };
  const named: Pick<Change, "path" | "status" | "from">[] = [];
  while (output[at] === ":".charCodeAt(0)) {
    const status = STATUSES[next().split(" ")[4]?.[0] ?? ""] ?? "modified";
    const from = status === "renamed" ? { from: next() } : {};
    named.push({ path: next(), status, ...from });
  }
  const changes = named.map((change) => {
    const [added, removed] = next().split("\t");
    if (change.status === "renamed") for (const _ of ["from", "to"]) next();
    return { ...change, added: Number(added) || 0, removed: Number(removed) || 0, binary: added === "-" };
  });
  return { changes, patch: output.toString("utf8", at + 1) };
}

/** Throws `CONTENT_MISSING` where a side needs an object that the repositories do not have. */
export async function compare(
  { own, repositories }: Scan,
  sides: { from: Capture; to: Capture },
  { exclude, withPatch }: CompareOptions & { withPatch: boolean },
): Promise<Comparison> {
  const paths = differingPaths(sides.from.entries, sides.to.entries).filter((path) => !exclude?.(decodePath(path)));
  if (paths.length === 0) return { changes: [], patch: "" };

  return withScratchRepository(own, async (scratch) => {
    const borrow = repositories.filter(({ format }) => format === own.format);
    const borrowed: [RawPath, Entry][] = [];
    /** Only what differs, so that the cost follows the size of the change. */
    const stage = ({ entries, blobs }: Capture): Promise<void> =>
      scratch.replaceIndex(
        paths.flatMap((path) => {
          const entry = entries.get(path);
          if (!entry) return [];
          const content = blobs.get(idOf(entry));
          if (content) scratch.addBlob(idOf(entry), content);
          else if (modeOf(entry) !== SUBMODULE_MODE) borrowed.push([path, entry]);
          return [[path, entry]];
        }),
      );
    await stage(sides.from);
    const from = (await scratch.git(["write-tree", "--missing-ok"])).toString().trim();
    await stage(sides.to);

    const input = Buffer.from(borrowed.map(([, entry]) => `${idOf(entry)}\n`).join(""));
    const found = (await scratch.git(["cat-file", "--batch-check"], { input, borrow })).toString().split("\n");
    const [missing] = borrowed[found.findIndex((line) => line.endsWith(" missing"))] ?? [];
    if (missing) {
      throw new UserError("CONTENT_MISSING", `This clone lacks a version of ${decodePath(missing)}`, {
        hint: "In a partial clone, `git diff --stat <base>` fetches it.",
      });
    }

    const formats = ["-z", "--raw", "--numstat", ...(withPatch ? ["--patch"] : [])];
    const args = ["diff-index", "--cached", "--find-renames", "--ignore-submodules=none", ...formats, from, "--"];
    return parseDiff(
      await scratch.git(args, { borrow, settings: [`core.bigFileThreshold=${MOST_CAPTURED.fileBytes}`] }),
    );
  });
}
