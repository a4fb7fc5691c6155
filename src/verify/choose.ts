import { posix } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UsageError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { nameSome } from "../base/text.js";
import type { Check, CheckScope } from "./types.js";

export interface Choice {
  chosen: Check[];
  scope: CheckScope;
}

/** `*` is any text, and `?` one character. A regular expression could take ages over a pattern with many stars. */
function fits(pattern: string[], text: string[]): boolean {
  let [inPattern, inText, star, taken] = [0, 0, -1, 0];
  while (inText < text.length) {
    if (pattern[inPattern] === "*") [star, taken] = [inPattern++, inText];
    else if (pattern[inPattern] === "?" || pattern[inPattern] === text[inText]) {
      inPattern++;
      inText++;
    } else if (star >= 0) [inPattern, inText] = [star + 1, ++taken];
    else return false;
  }
  return pattern.slice(inPattern).every((character) => character === "*");
}

/** Whether an entry of `paths` names the file or a folder above it. */
export function covers(entry: string, path: string): boolean {
  // People write src/**/*.ts and mean src/a.ts too.
  const pattern = posix.normalize(entry.trim().replaceAll("\\", "/")).replaceAll("**/", "*").replace(/\/$/, "");
  if (pattern === ".") return !path.startsWith("../");
  return [pattern, `${pattern}/*`].some((one) => fits([...one], [...path]));
}

export function finalChecks(checks: Check[]): Choice {
  return { chosen: checks.filter(({ final }) => final), scope: "final" };
}

export function namedChecks(checks: Check[], ids: string[]): Choice {
  const known = checks.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown === undefined) return { chosen: checks.filter(({ id }) => ids.includes(id)), scope: "named" };
  throw new UsageError("CHECK_NOT_FOUND", `There is no check "${unknown}"`, {
    hint: didYouMean(unknown, known) ?? `The checks are ${nameSome(known, known.length)}.`,
  });
}

/** Where no check's `paths` covers a changed file, nothing is known to be safe to leave out. */
export function changedChecks(checks: Check[], changedPaths: string[]): Choice {
  const eligible = checks.filter(({ changed }) => changed);
  const called = eligible.filter(({ paths }) =>
    paths.some((entry) => changedPaths.some((path) => covers(entry, path))),
  );
  const chosen = eligible.filter((check) => called.length === 0 || check.paths.length === 0 || called.includes(check));
  const final = finalChecks(checks).chosen;
  const coversFinal = final.length > 0 && final.every((check) => chosen.includes(check));
  return { chosen, scope: coversFinal ? "final" : "changed" };
}

/** A mistyped or outdated entry would keep its check out of `--changed` for good. */
export function unmatchedPaths(omitted: Check[], files: string[]): Diagnostic[] {
  return omitted.flatMap(({ id, paths }) => {
    const unmatched = paths.filter((entry) => !files.some((file) => covers(entry, file)));
    if (unmatched.length === 0) return [];
    const hint = "Correct or remove it in verify.toml. Only * and ? are wildcards.";
    return warning("PATHS_UNMATCHED", `${id} was left out, but no file fits its path ${nameSome(unmatched)}`, { hint });
  });
}
