import { UsageError } from "../../base/errors.js";
import { count } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { LONGEST, pathInRepository } from "./findings.js";
import { SEVERITIES } from "./state.js";
import type { NewFinding } from "./types.js";

export function checkedText(name: string, typed: string, longest: number): string {
  const text = typed.trim();
  if (text !== "" && text.length <= longest) return text;
  throw new UsageError("USAGE", `The ${name} is ${text ? "too long" : "blank"}`, {
    hint: `Give 1 to ${count(longest, "character")}.`,
  });
}

export function checkedWord<T extends string>(name: string, word: T, choices: readonly string[]): T {
  if (choices.includes(word)) return word;
  throw new UsageError("USAGE", `"${word}" is not a ${name}`, { hint: `Choose one of ${choices.join(", ")}.` });
}

export function checkedFinding({ cwd, project }: Workspace, typed: NewFinding): NewFinding {
  const severity = checkedWord("severity", typed.severity, SEVERITIES);
  const summary = checkedText("summary", typed.summary, LONGEST.summary);
  const { line } = typed;
  if (line !== undefined && (typed.path === undefined || !Number.isSafeInteger(line) || line < 1))
    throw new UsageError("USAGE", "A line is a whole number from 1, and needs a path", { hint: "Give --path too." });
  if (typed.path === undefined) return { severity, summary };
  const path = pathInRepository(project.repositoryRoot, cwd, checkedText("path", typed.path, LONGEST.path));
  if (path) return { severity, summary, path, line };
  throw new UsageError("USAGE", `${typed.path} is not within the repository`, {
    hint: "Correct --path, or leave it out.",
  });
}
