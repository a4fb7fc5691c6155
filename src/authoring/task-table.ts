import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { PHASES, type Phase } from "../skill/manifest.js";
import type { EvalTask } from "./eval-types.js";

/** Where each column is. One that is left out is -1. */
type Layout = Record<"expected" | "phase" | "task" | "source", number>;

const COLUMN_NAMES = {
  expected: /^(?:expected|expected[ _-]?(?:skill[ _-]?)?ids?|expected[ _-]?skills?|skill(?:[ _-]?id)?|id|gold)$/i,
  phase: /^phase$/i,
  task: /^(?:task|prompt|query)$/i,
  source: /^source$/i,
};
const NOTHING = /^[-–—]$/;
const ROW_HINT = "Write the expected id, a phase and the task, with tabs between them and - for no id or no phase.";

interface Row {
  line: number;
  cells: string[];
}

export function taskFileError(message: string, path: string, line: number, hint: string): UserError {
  return new UserError("TASK_FILE_INVALID", message, { path, line, hint });
}

export function readPhase(text: string, path: string, line: number): Phase | undefined {
  if (text === "" || NOTHING.test(text)) return undefined;
  const phase = PHASES.find((known) => known === text.toLowerCase());
  if (phase) return phase;
  const hint = didYouMean(text, PHASES) ?? `The phases are ${PHASES.join(", ")}; write - for none.`;
  throw taskFileError(`"${text}" is no phase`, path, line, hint);
}

/** A cell in quotes may hold anything, as spreadsheets write it. Any other quote is text, as people type it. */
function rowsOf(text: string, separator: string): Row[] {
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|([^${separator}\\n]*))(${separator}|\\n|$)`, "g");
  const rows: Row[] = [];
  let line = 1;
  let row: Row = { line, cells: [] };
  for (const [whole, quoted, plain = "", end] of text.matchAll(cell)) {
    row.cells.push(quoted?.replaceAll('""', '"') ?? plain);
    line += whole.split("\n").length - 1;
    if (end === separator) continue;
    rows.push(row);
    row = { line, cells: [] };
  }
  return rows.filter(({ cells }) => cells.some((text) => text.trim()) && !cells[0]?.trimStart().startsWith("#"));
}

function headerLayout({ cells }: Row): Layout | undefined {
  const find = (name: RegExp): number => cells.findIndex((text) => name.test(text.trim()));
  const { expected, phase, task, source } = COLUMN_NAMES;
  const layout = { expected: find(expected), phase: find(phase), task: find(task), source: find(source) };
  return layout.expected === -1 || layout.task === -1 ? undefined : layout;
}

/** Tabs, if there are any; else what a spreadsheet used instead. */
function separatorOf(text: string): string {
  if (text.includes("\t")) return "\t";
  const hasHeader = (separator: string): boolean => rowsOf(text, separator).some(headerLayout);
  return [";", ","].find(hasHeader) ?? /^"?[\w@/.-]+"?([,;])/m.exec(text)?.[1] ?? "\t";
}

/** Reads rows of expected id, phase and task. A header may name the columns, and what stands above it is a title. */
export function parseTaskTable(text: string, path: string): EvalTask[] {
  const separator = separatorOf(text);
  const rows = rowsOf(text, separator);
  const headerAt = rows.findIndex(headerLayout);
  const header = rows[headerAt];
  const isTitle = ({ cells }: Row, at: number): boolean =>
    at < headerAt && cells.filter((cell) => cell.trim()).length < 3;

  return rows
    .filter((row, at) => !isTitle(row, at) && !headerLayout(row))
    .map(({ line, cells }) => {
      const isShort = cells.length === 2 && ![...PHASES, "-"].includes(cells[1]?.trim() ?? "");
      const layout = (header && headerLayout(header)) ?? {
        expected: 0,
        phase: isShort ? -1 : 1,
        task: isShort ? 1 : 2,
        source: -1,
      };
      const cell = (column: number): string => cells[column]?.trim() ?? "";
      // A last column may hold the separator itself, if the file was typed.
      const isLast = layout.task >= (header?.cells.length ?? 0) - 1;
      const pieces = cells.slice(layout.task, isLast ? undefined : layout.task + 1);
      const task = pieces
        .slice(0, pieces.findLastIndex((piece) => piece.trim()) + 1)
        .join(separator)
        .trim();
      const ids = cell(layout.expected)
        .split(/[\s,;|]+/)
        .filter(Boolean);
      if (!task) throw taskFileError("The row has no task", path, line, ROW_HINT);
      if (ids.length === 0) throw taskFileError("The row has no expected id", path, line, ROW_HINT);
      return {
        line,
        task,
        phase: readPhase(cell(layout.phase), path, line),
        source: cell(layout.source) || undefined,
        expected: ids.filter((id) => !NOTHING.test(id) && !id.startsWith("!")),
        avoid: ids.flatMap((id) => (id.startsWith("!") ? id.slice(1) : [])),
      };
    });
}
