import { warning } from "../base/diagnostics.js";
import { ancestors } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { instructionFileIn, tryInstructionFile, withImports } from "../context/instruction-file.js";
import { CONTEXT_RULES } from "../hosts/context-table.js";
import { hostPlaces } from "../hosts/hosts.js";
import { settingsReader } from "../hosts/read-settings.js";
import type { Evidence, Findings } from "./findings.js";
import { arrivalOf } from "./request.js";
import type { Subject } from "./session.js";
import type { ProbedContext } from "./types.js";

/** Front matter, comments and lines with an import, which some hosts drop or replace. */
const NOT_PASSED_ON = /^---\n.*?\n---\n|<!--.*?-->|(?<=^|\n)[^\n]*(?<!\S)@\S+\.md[^\n]*/gs;

export interface ExpectedContext {
  path: string;
  text: string;
  /** Whether the host reads it by itself. */
  isNative: boolean;
}

/** The files that the host reads by itself, and each directory's own, which kitbag's hook gives where it does not. */
export function expectedContext({ workspace, host }: Subject): ExpectedContext[] {
  const { cwd, project, folders } = workspace;
  const places = hostPlaces(workspace);
  const [, ...above] = ancestors(cwd, project.repositoryRoot);
  const reading = CONTEXT_RULES[host.id]?.({ places, directories: [cwd, ...above], read: settingsReader(places, []) });
  const native = reading?.atStart ?? [];
  const paths = [...native, ...[cwd, ...above].flatMap((directory) => instructionFileIn(directory) ?? [])];
  const files = paths.flatMap((path) =>
    withImports(path, folders.home, (next) =>
      next === path || reading?.follows(path, next) ? tryInstructionFile(next) : undefined,
    ),
  );
  return [...groupBy(files, ({ real }) => real).values()].map(([{ path, text }]) => ({
    path,
    text,
    isNative: native.includes(path),
  }));
}

export function judgeContext({ host, sent }: Evidence, expected: ExpectedContext[]): Findings<ProbedContext> {
  const items = expected.flatMap(({ path, text }): ProbedContext[] => {
    const said = text.replace(NOT_PASSED_ON, "");
    if (said.trim() === "") return [];
    const exact = arrivalOf(text, sent);
    return [{ path, ...(exact.status === "whole" ? exact : arrivalOf(said, sent)) }];
  });
  const diagnostics = items.flatMap(({ path, status }) => {
    if (status === "whole") return [];
    if (status === "cut")
      return [warning("PROBE_CONTEXT_CUT", "Only part of it reached the model", { path, hint: "Shorten it." })];
    const hint = expected.some((file) => file.path === path && file.isNative)
      ? `Check whether ${host.name}'s settings exclude it, or other files have used up the room.`
      : `${host.name} does not read it by itself. kitbag's hook gives it, after \`kitbag prepare ${host.id}\`.`;
    return [warning("PROBE_CONTEXT_ABSENT", "It did not reach the model", { path, hint })];
  });
  return { items, diagnostics };
}
