import * as z from "zod/mini";
import { UserError } from "../base/errors.js";
import { readTextIfExists, statIfExists } from "../base/files.js";
import { parseWith } from "../base/schema.js";
import type { EvalTask } from "./eval-types.js";
import { parseTaskTable, readPhase, taskFileError } from "./task-table.js";

const LINE_HINT = 'Write one object on each line, such as {"task": "cut a release", "gold": ["release"]}.';

const ids = z.union([z.array(z.string()), z.string()]);
const jsonTask = z.object({
  task: z.string().check(z.trim(), z.minLength(1)),
  gold: ids,
  avoid: z.nullish(ids),
  phase: z.nullish(z.string()),
  source: z.nullish(z.string()),
});

function parseJsonLine(text: string, path: string, line: number): EvalTask {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw taskFileError("The line is not valid JSON", path, line, LINE_HINT);
  }
  const origin = { code: "TASK_FILE_INVALID", path, hint: LINE_HINT, lineOf: () => line };
  const { task, gold, avoid, phase, source } = parseWith(jsonTask, value, origin);
  return {
    line,
    task,
    phase: readPhase(phase ?? "", path, line),
    source: source ?? undefined,
    expected: [gold].flat(),
    avoid: [avoid ?? []].flat(),
  };
}

/** A table, or JSON Lines, whatever the file is called. */
export function readTaskFile(path: string): EvalTask[] {
  if (statIfExists(path)?.isDirectory()) {
    const hint = "Give a file of tasks. To check the skills in a folder, run `kitbag validate` on it.";
    throw new UserError("TASK_FILE_INVALID", "This is a folder", { path, hint });
  }
  const text = readTextIfExists(path)
    ?.replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n");
  if (text === undefined)
    throw new UserError("PATH_NOT_FOUND", "There is no such file", { path, hint: "Give a file of tasks." });
  const tasks = /^\s*[{[]/.test(text)
    ? text.split("\n").flatMap((line, at) => (line.trim() ? parseJsonLine(line, path, at + 1) : []))
    : parseTaskTable(text, path);
  if (tasks.length > 0) return tasks;
  throw new UserError("TASK_FILE_INVALID", "The file has no tasks", {
    path,
    hint: "Add a row for each: the expected id, a phase or -, and the task, with tabs between them.",
  });
}
