/**
 * A path from the worktree's root, with forward slashes and one character for each byte. Names need not be UTF-8, and
 * decoding would lose the files whose names are not.
 */
export type RawPath = string;

const NOT_ASCII = /[\x80-\xff]/;

/** For people. */
export function decodePath(path: RawPath): string {
  return NOT_ASCII.test(path) ? Buffer.from(path, "latin1").toString() : path;
}

/** For the file system. */
export function locate(root: string, path: RawPath): string | Buffer {
  if (!NOT_ASCII.test(path)) return `${root}/${path}`;
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
}

/** For a git command that reads with `-z`. */
export function joinRecords(records: readonly string[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(""), "latin1");
}

/** From a git command that wrote with `-z`. */
export function splitRecords(output: Buffer): string[] {
  return output.toString("latin1").split("\0").slice(0, -1);
}

/** The paths that only one side has, or whose values differ, in order. */
export function differingPaths<T>(from: ReadonlyMap<RawPath, T>, to: ReadonlyMap<RawPath, T>): RawPath[] {
  const paths: RawPath[] = [];
  for (const [path, value] of from) if (to.get(path) !== value) paths.push(path);
  for (const path of to.keys()) if (!from.has(path)) paths.push(path);
  return paths.sort();
}
