import { UserError } from "../base/errors.js";
import { gitBytes } from "../base/git.js";
import { shortCommit } from "../base/text.js";
import type { Capture } from "./capture.js";
import { emptyTree, SUBMODULE_MODE } from "./objects.js";
import { splitRecords } from "./raw-path.js";
import { findCommit, type Repository } from "./repository.js";
import type { Scan } from "./scan.js";

/** A submodule that is checked out gives its files at the commit that `base` pins. */
export async function captureBase({ own, repositories }: Scan, base: string): Promise<Capture> {
  if (base !== emptyTree(own.format) && !(await findCommit(own, base))) {
    throw new UserError(
      "BASE_MISSING",
      `The change began at ${shortCommit(base)}, which this repository no longer has`,
      {
        hint: "Fetch that commit, or start again from another base.",
      },
    );
  }
  const capture: Capture = { entries: new Map(), blobs: new Map() };
  async function add({ options, prefix }: Repository, commit: string): Promise<void> {
    for (const record of splitRecords(await gitBytes(["ls-tree", "-r", "-z", commit], options))) {
      const tab = record.indexOf("\t");
      const [mode, , id = ""] = record.slice(0, tab).split(" ");
      const path = prefix + record.slice(tab + 1);
      const inner = mode === SUBMODULE_MODE && repositories.find((repository) => repository.prefix === `${path}/`);
      if (inner && (await findCommit(inner, id))) await add(inner, id);
      else capture.entries.set(path, `${mode} ${id}`);
    }
  }
  await add(own, base);
  return capture;
}
