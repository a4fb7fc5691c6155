// An unfinished run is a private folder: run.json, and one file for each step or element that has succeeded.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { UserError, unlessBroken } from "../base/errors.js";
import { listFolder, lstatIfExists, readBytes } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { withLock } from "../base/lock.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { nameSome, shellWord } from "../base/text.js";
import { DAY_MS } from "../base/timers.js";
import { writeAtomically } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import { writableState } from "../config/writable-state.js";
import type { OpenedScript } from "./open-script.js";

const KEPT_MS = 30 * DAY_MS;
const START_AFRESH = "Leave out --resume to run it from the start.";

const RUN_FORMAT: StoredFormat<{ steps: string[]; args: string[] }> = {
  code: "SCRIPT_STATE",
  version: 1,
  schema: z.object({ steps: z.array(z.string()), args: z.array(z.string()) }),
  hint: START_AFRESH,
};

export interface SavedRun {
  /** `$KITBAG_RESULTS`. It holds copies, so no command can spoil what a resumed run reads. */
  resultsFolder: string;
  /** Whether an unfinished run was dropped for this one. */
  startedOver: boolean;
  /** `key` is a step's number, or that and an element's. */
  read(key: string): Buffer | undefined;
  save(key: string, value: Buffer): void;
  publish(name: string, value: Buffer): void;
  discard(): void;
}

const keyOf = (facts: unknown): string => sha256(JSON.stringify(facts)).slice(0, 24);
const recordIn = (folder: string): string => join(folder, "run.json");

/** Commentary, layout and timeouts may change between two attempts. */
const hashesOfSteps = ({ steps }: OpenedScript): string[] =>
  steps.map(({ line, timeoutSeconds, ...meaning }) => keyOf(meaning));

/** How many steps have something saved: their result, or an element's. */
const stepsBegun = (folder: string): number =>
  listFolder(folder).reduce((most, { name }) => Math.max(most, Number(/^(\d+)(\.\d+)?$/.exec(name)?.[1] ?? 0)), 0);

function nothingToResume(runs: string, prefix: string): UserError {
  const others = listFolder(runs)
    .filter(({ name }) => name.startsWith(prefix))
    .flatMap(({ name }) => unlessBroken(() => readStored(RUN_FORMAT, recordIn(join(runs, name)))) ?? [])
    .map(({ args }) => args.map(shellWord).join(" ") || "(none)");
  if (others.length === 0) {
    const message = "There is nothing to resume: the script has no unfinished run in this folder";
    return new UserError("NOTHING_TO_RESUME", message, { hint: START_AFRESH });
  }
  return new UserError("SCRIPT_ARGUMENTS_CHANGED", `The unfinished run had other arguments: ${nameSome(others)}`, {
    hint: `Give the same again. ${START_AFRESH}`,
  });
}

function removeRun(folder: string): void {
  // The record goes first, so that half a run is never taken for one.
  rmSync(recordIn(folder), { force: true });
  rmSync(folder, { recursive: true, force: true });
}

function prune(runs: string): void {
  for (const { name } of listFolder(runs)) {
    const usedAt = lstatIfExists(join(runs, name))?.mtimeMs ?? Date.now();
    if (Date.now() - usedAt > KEPT_MS) unlessBroken(() => removeRun(join(runs, name)));
  }
}

interface RunPlace {
  runs: string;
  folder: string;
  /** Throws unless there is a run to resume. */
  checkResumable(): void;
  read: SavedRun["read"];
}

/** A run belongs to one script, working directory and list of arguments. */
export function placeOfRun(workspace: Workspace, script: OpenedScript, args: string[]): RunPlace {
  const runs = writableState(workspace, "scripts");
  const prefix = keyOf([workspace.cwd, script.skill.qualifiedId, script.name]);
  const folder = join(runs, `${prefix}-${keyOf(args)}`);
  return {
    runs,
    folder,
    read: (key) => (existsSync(join(folder, key)) ? readBytes(join(folder, key)) : undefined),
    checkResumable() {
      const record = readStored(RUN_FORMAT, recordIn(folder));
      if (!record) throw nothingToResume(runs, prefix);
      const now = hashesOfSteps(script);
      const changed = record.steps.slice(0, stepsBegun(folder)).findIndex((hash, at) => hash !== now[at]);
      if (changed === -1) return;
      throw new UserError("SCRIPT_CHANGED", `Step ${changed + 1} has changed since the unfinished run did it`, {
        path: script.path,
        line: script.steps[changed]?.line,
        hint: `Undo the change. ${START_AFRESH}`,
      });
    },
  };
}

/** Holds the run for as long as `work` takes. A second holder is refused, since waiting would only redo the work. */
export function withSavedRun<T>(
  { runs, folder, read, checkResumable }: RunPlace,
  { script, args, resume }: { script: OpenedScript; args: string[]; resume?: boolean },
  work: (run: SavedRun) => Promise<T>,
): Promise<T> {
  const resultsFolder = join(folder, "results");
  const mode = 0o600;

  function begin(): Promise<T> {
    const startedOver = !resume && existsSync(recordIn(folder));
    if (resume) checkResumable();
    else removeRun(folder);
    rmSync(resultsFolder, { recursive: true, force: true });
    mkdirSync(resultsFolder, { recursive: true, mode: 0o700 });
    writeAtomically(recordIn(folder), storedText(RUN_FORMAT, { steps: hashesOfSteps(script), args }), { mode });
    prune(runs);
    return work({
      resultsFolder,
      startedOver,
      read,
      save: (key, value) => writeAtomically(join(folder, key), value, { mode }),
      publish: (name, value) => writeAtomically(join(resultsFolder, name), value, { mode, durable: false }),
      discard: () => removeRun(folder),
    });
  }

  return withLock(runs, folder, begin, () => {
    throw new UserError("SCRIPT_RUNNING", "The script is already running in this folder, with these arguments", {
      hint: "Wait for that run, or end it and pass --resume.",
    });
  });
}
