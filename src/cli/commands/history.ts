import { UsageError } from "../../base/errors.js";
import { count, oneLine, printableLine } from "../../base/text.js";
import { readHistory } from "../../history/read-history.js";
import type { RecordedRun, UndoResult } from "../../history/types.js";
import type { Handler } from "../command.js";
import { shownFrom } from "../describe/path.js";
import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";

const MOST_FILES = 10;
const OTHER_WAYS_BACK = "`kitbag stow --undo` takes back stow, `kitbag remove <name>` add, and `kitbag clean` prepare.";

const placeOf = ({ project }: RecordedRun): string => (project ? printableLine(project) : "your own folder");

function fileLine({ project }: RecordedRun, verb: string, path: string): string {
  return `  ${verb.padEnd(8)} ${printableLine(shownFrom(project, path))}`;
}

function describeRun(run: RecordedRun): Line[] {
  const { id, time, command, summary, state, files } = run;
  const more = files.length - MOST_FILES;
  return [
    `Run ${id}  ${time.replace(/\.\d+/, "")}  ${oneLine(command)}  ${state}  in ${placeOf(run)}`,
    `  ${oneLine(summary)}`,
    ...files.slice(0, MOST_FILES).map(({ path, change }) => fileLine(run, change, path)),
    ...(more > 0 ? [`  and ${count(more, "more file")}, which --json lists`] : []),
  ];
}

export const history: Handler<{ all?: boolean; limit?: number }> = async ({ workspace, flags }) => {
  const json = await readHistory({ ...workspace, all: flags.all, limit: flags.limit });
  const none = `No run of learn or onboard is recorded${flags.all ? "" : " for this project or your own folder"}.`;
  return { json, text: json.runs.length > 0 ? json.runs.flatMap((run) => ["", ...describeRun(run)]).slice(1) : [none] };
};

function describeUndo({ outcome, dryRun, run, changes, setAside, keptIn }: UndoResult): Line[] {
  if (!run) return ["There is nothing to undo: no run of learn or onboard is in effect.", paragraph(OTHER_WAYS_BACK)];
  const named = `run ${run.id} (${oneLine(run.command)}) in ${placeOf(run)}: ${oneLine(run.summary)}`;
  const closing = dryRun ? ["", "This was a dry run: nothing changed."] : [];
  if (outcome === "skipped") {
    const next = `\`kitbag undo\` now passes over it, and \`kitbag undo ${run.id}\` still undoes it.`;
    return dryRun ? [`Would keep ${named}`, ...closing] : [`Kept ${named}`, next];
  }
  const done = dryRun ? "Would undo" : "Undid";
  const verbs = dryRun ? { restore: "restore", remove: "remove" } : { restore: "restored", remove: "removed" };
  return [
    `${outcome === "blocked" ? "Cannot undo" : done} ${named}`,
    ...changes.map(({ action, path }) => fileLine(run, verbs[action], path)),
    ...changes.flatMap(({ diff }) => (diff ? ["", ...diff.replace(/\n$/, "").split(/\r?\n/)] : [])),
    ...setAside.map(({ copy }) => `Your edit is saved as ${printableLine(copy)}`),
    ...(keptIn ? [`What the run had written is kept in ${printableLine(keptIn)}`] : []),
    ...closing,
  ];
}

export const undo: Handler<{ dryRun?: boolean; setAside?: boolean; skip?: boolean }> = async (invocation) => {
  const [id] = invocation.args;
  if (id !== undefined && !/^\d{1,15}$/.test(id)) {
    throw new UsageError("USAGE", `"${id}" is not the number of a run`, { hint: "`kitbag history` lists them." });
  }
  const { dryRun, setAside, skip } = invocation.flags;
  const job = await import("../../install/undo/undo.js");
  const json = await job.undo({ ...invocation.workspace, run: id ? Number(id) : undefined, dryRun, setAside, skip });
  return { json, text: describeUndo(json), failed: json.outcome === "blocked", listsAll: true };
};
