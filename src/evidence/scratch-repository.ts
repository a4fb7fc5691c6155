import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { readTextIfExists } from "../base/files.js";
import { gitBytes } from "../base/git.js";
import { withScratch } from "../base/scratch.js";
import { type Entry, objectBytes } from "./objects.js";
import { joinRecords, type RawPath } from "./raw-path.js";
import { borrowing, type Repository } from "./repository.js";

interface ScratchOptions {
  input?: Uint8Array;
  settings?: string[];
  /** Whose objects git may read. Only for a command that writes none: git would touch theirs instead of making a copy. */
  borrow?: Repository[];
}

interface ScratchRepository {
  git(args: string[], options?: ScratchOptions): Promise<Buffer>;
  addBlob(id: string, content: Uint8Array): void;
  replaceIndex(entries: [RawPath, Entry][]): Promise<void>;
}

// Nothing is checked out from here, so no name needs to be kept from another system.
const SETTINGS = ["core.protectNTFS=false", "core.protectHFS=false", "core.quotePath=false"];
/** Outranks every .gitattributes, so that none can name a program or pass text off as binary. */
const ATTRIBUTES = "* -filter !diff";

/** A temporary git folder for `repository`'s files, with none of its settings or the user's. */
export function withScratchRepository<T>(
  repository: Repository,
  work: (scratch: ScratchRepository) => Promise<T>,
): Promise<T> {
  const { cwd, env } = repository.options;
  return withScratch(env, "tree", (folder) => {
    for (const name of ["objects", "refs", "info"]) mkdirSync(join(folder, name));
    const config = `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${repository.format}\n`;
    writeFileSync(join(folder, "config"), config);
    writeFileSync(join(folder, "HEAD"), "ref: refs/heads/main\n");
    const attributes = readTextIfExists(repository.attributesFile) ?? "";
    writeFileSync(join(folder, "info/attributes"), `${attributes}\n${ATTRIBUTES}\n`);

    const git: ScratchRepository["git"] = (args, { input, settings = [], borrow = [] } = {}) =>
      gitBytes(args, {
        cwd,
        env: Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("GIT_"))),
        input,
        settings: [...SETTINGS, ...settings],
        variables: {
          GIT_DIR: folder,
          GIT_WORK_TREE: cwd,
          GIT_CONFIG_GLOBAL: devNull,
          GIT_CONFIG_NOSYSTEM: "1",
          ...borrowing(borrow),
        },
      });

    return work({
      git,
      addBlob(id, content) {
        const bucket = join(folder, "objects", id.slice(0, 2));
        mkdirSync(bucket, { recursive: true });
        writeFileSync(join(bucket, id.slice(2)), deflateSync(objectBytes("blob", content), { level: 1 }));
      },
      async replaceIndex(entries) {
        rmSync(join(folder, "index"), { force: true });
        if (entries.length === 0) return;
        const input = joinRecords(entries.map(([path, entry]) => `${entry}\t${path}`));
        await git(["update-index", "-z", "--index-info"], { input });
      },
    });
  });
}
