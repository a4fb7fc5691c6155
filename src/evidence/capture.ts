import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { UserError } from "../base/errors.js";
import { unlessMissing } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { LIST_INDEX, parseIndex, readIndex, type Staged } from "./git-index.js";
import { lfsPointer, pathsInLfs } from "./lfs.js";
import { type Entry, idOf, modeOf, objectId, SUBMODULE_MODE } from "./objects.js";
import { decodePath, locate, type RawPath } from "./raw-path.js";
import { hashOf, type Tree } from "./read-tree.js";
import { checkoutSettings, namesIn, type Repository } from "./repository.js";
import type { DiskFile } from "./scan.js";
import { withScratchRepository } from "./scratch-repository.js";

/** A tree as git would commit it, but with the files of submodules in place of their commits. */
export interface Capture {
  entries: Map<RawPath, Entry>;
  /** By id, the content that no repository's index has. */
  blobs: Map<string, Uint8Array>;
}

const MiB = 1024 * 1024;
/** Past either, a file is captured by its hash, and compares as a binary one. */
export const MOST_CAPTURED = { fileBytes: 2 * MiB, totalBytes: 32 * MiB };

const SPARSE = "core.sparsecheckout=";

type Index = Map<RawPath, Staged>;

/** What `git add` would make of the files if there were no filters. Line endings and modes follow their staged forms. */
function stageAside(repository: Repository, files: DiskFile[], index: Index, settings: string[]): Promise<Index> {
  return withScratchRepository(repository, async (scratch) => {
    await scratch.replaceIndex(
      files.flatMap(({ path }) => {
        const entry = index.get(path)?.entry;
        return entry && modeOf(entry) !== SUBMODULE_MODE ? [[path.slice(repository.prefix.length), entry]] : [];
      }),
    );
    await scratch.git(["update-index", "--add", "--remove", "--info-only", "-z", "--stdin"], {
      input: namesIn(repository, files),
      settings: settings.filter((setting) => !setting.startsWith(SPARSE)),
      borrow: [repository],
    });
    return parseIndex(await scratch.git(LIST_INDEX), repository.prefix);
  });
}

function readUnchanged(tree: Tree, { path, kind }: DiskFile): Buffer {
  const location = locate(tree.root, path);
  const bytes = unlessMissing(() => (kind === "link" ? readlinkSync(location, "buffer") : readFileSync(location)));
  if (bytes && sha256(bytes) === hashOf(tree, path)) return bytes;
  throw new UserError("TREE_CHANGING", `${decodePath(path)} changed while kitbag was reading the tree`, {
    hint: "Stop what is writing to it, or have git ignore it, and run this again.",
  });
}

/** What a sparse checkout leaves out, and submodules that are only an empty folder. Neither has been deleted. */
function* notCheckedOut({ root, files }: Tree, index: Index, settings: string[]): Iterable<[RawPath, Entry]> {
  const isSparse = settings.findLast((setting) => setting.startsWith(SPARSE)) === `${SPARSE}true`;
  for (const [path, { entry, skipsWorktree }] of index) {
    if (files.has(path)) continue;
    const isEmpty =
      modeOf(entry) === SUBMODULE_MODE && unlessMissing(() => readdirSync(locate(root, path)))?.length === 0;
    if (isEmpty || (isSparse && skipsWorktree)) yield [path, entry];
  }
}

export async function captureTree(tree: Tree): Promise<Capture> {
  const capture: Capture = { entries: new Map(), blobs: new Map() };
  const blobId = (content: Uint8Array): string => objectId(tree.own.format, "blob", content);
  let room = MOST_CAPTURED.totalBytes;

  function addBlob(path: RawPath, mode: string, content: Uint8Array): void {
    const id = blobId(content);
    capture.entries.set(path, `${mode} ${id}`);
    capture.blobs.set(id, content);
  }

  function contentOf(file: DiskFile, entry: Entry): Uint8Array {
    if (file.size > Math.min(room, MOST_CAPTURED.fileBytes)) return Buffer.from(`\0${hashOf(tree, file.path)}`);
    room -= file.size;
    const bytes = readUnchanged(tree, file);
    const withLf = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
    // git gave only the id, which shows whether it would have changed the line endings.
    return blobId(withLf) === idOf(entry) ? withLf : bytes;
  }

  for (const repository of tree.repositories) {
    const [index, settings] = await Promise.all([readIndex(repository), checkoutSettings(repository)]);
    // Ids of another hash function mean nothing here.
    if (repository.format !== tree.own.format) index.clear();
    for (const [path, entry] of notCheckedOut(tree, index, settings)) capture.entries.set(path, entry);

    const unsure: DiskFile[] = [];
    for (const file of tree.files.values()) {
      if (file.repository !== repository) continue;
      const staged = index.get(file.path);
      // Untouched since git hashed it, which is the only way to know what a filter makes of it.
      if (staged?.ctimeMs === file.ctimeMs) capture.entries.set(file.path, staged.entry);
      else unsure.push(file);
    }
    if (unsure.length === 0) continue;

    const inLfs = await pathsInLfs(repository, unsure);
    const needsGit = ({ path, size }: DiskFile): boolean =>
      size <= MOST_CAPTURED.fileBytes || (index.has(path) && !inLfs.has(path));
    const aside = await stageAside(repository, unsure.filter(needsGit), index, settings);
    // Smallest first, so that source files get their room before data does.
    for (const file of unsure.sort((a, b) => a.size - b.size)) {
      const staged = index.get(file.path)?.entry;
      const entry = aside.get(file.path)?.entry ?? staged ?? `${file.kind === "executable" ? "100755" : "100644"} `;
      if (aside.has(file.path) && entry === staged) capture.entries.set(file.path, entry);
      else if (inLfs.has(file.path) && file.kind !== "link") addBlob(file.path, modeOf(entry), lfsPointer(tree, file));
      else addBlob(file.path, modeOf(entry), contentOf(file, entry));
    }
  }
  return capture;
}
