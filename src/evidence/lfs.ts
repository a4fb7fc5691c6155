import { type RawPath, splitRecords } from "./raw-path.js";
import { hashOf, type Tree } from "./read-tree.js";
import { askIndex, namesIn, type Repository } from "./repository.js";
import type { DiskFile } from "./scan.js";

export async function pathsInLfs(repository: Repository, files: DiskFile[]): Promise<Set<RawPath>> {
  // Each file gets its name, the attribute's name and the value.
  const answers = splitRecords(
    await askIndex(repository, ["check-attr", "-z", "--stdin", "filter"], namesIn(repository, files)),
  );
  return new Set(files.filter((_, at) => answers[3 * at + 2] === "lfs").map(({ path }) => path));
}

/** What Git LFS's filter would store for the file. */
export function lfsPointer(tree: Tree, { path, size }: DiskFile): Buffer {
  if (size === 0) return Buffer.alloc(0);
  return Buffer.from(`version https://git-lfs.github.com/spec/v1\noid sha256:${hashOf(tree, path)}\nsize ${size}\n`);
}
