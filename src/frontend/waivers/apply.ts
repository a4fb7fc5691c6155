import { isAbsolute, join, resolve, sep } from "node:path";
import { type Diagnostic, warning } from "../../base/diagnostics.js";
import { statIfExists } from "../../base/files.js";
import { isInside } from "../../base/paths.js";
import { groupBy } from "../../base/records.js";
import { mainRepositoryRoot, type Project } from "../../config/project.js";
import type { Place } from "../../evidence/folders.js";
import type { AppliedWaiver } from "../check/types.js";
import { RULES } from "../rules.js";
import { operatorWaiversFile, readWaivers, UNCHECKED, type Waiver } from "./waivers-file.js";

/** What a scan saw. Paths are as in findings. */
interface Coverage {
  /** The absolute folders of which it listed every file. */
  folders: string[];
  checked: string[];
  unchecked: string[];
  skipped: string[];
}

export interface Waivers {
  /** The first that fits. `text` is a finding's evidence, or why a file was not checked. */
  find(rule: string, path: string, text: string): AppliedWaiver | undefined;
  /** Names the rejected ones, and those that `find` never met although the scan covered their path. */
  report(coverage: Coverage): Diagnostic[];
}

/** An absolute path into the main checkout holds in each of its worktrees too. */
function checkoutsOf(project: Project): string[] {
  return [...new Set([project.repositoryRoot, mainRepositoryRoot(project)])];
}

/** Composed, since macOS may store a name's accents apart from their letters. */
const comparable = (path: string): string => path.split(sep).join("/").normalize();

type PathTest = (path: string) => boolean;

function pathTest({ target }: Waiver, checkouts: string[]): PathTest {
  const wanted = comparable(target.path);
  const prefix = wanted === "" || wanted.endsWith("/") ? wanted : `${wanted}/`;
  const fits = (path: string): boolean => (target.isFolder ? path.startsWith(prefix) : path === wanted);
  if (!target.isAbsolute) return (path) => !isAbsolute(path) && fits(path.normalize());
  return (path) => checkouts.some((checkout) => fits(comparable(resolve(checkout, path))));
}

function isRejected({ rule, origin }: Waiver): boolean {
  const blocks = rule === UNCHECKED || RULES.some(({ id, severity }) => id === rule && severity === "blocking");
  return blocks && origin.source === "repository";
}

function rejection(place: Place, { rule, origin }: Waiver): Diagnostic {
  return warning("WAIVER_REJECTED", `Not applied: only the operator can waive ${rule}`, {
    path: origin.file,
    line: origin.line,
    hint: `Fix what it covers and delete it, or ask the operator to move it to ${operatorWaiversFile(place)}.`,
  });
}

/** Whether the scan saw all that the waiver could apply to, so that one which met nothing is unused. */
function isCovered(
  root: string,
  { rule, target, origin, fits }: Waiver & { fits: PathTest },
  coverage: Coverage,
): boolean {
  if (rule !== UNCHECKED && coverage.unchecked.some(fits)) return false;
  const wasRead = coverage.checked.some(fits);
  const isListed = coverage.folders.some((folder) => isInside(folder, resolve(root, target.path)));
  if (!target.isFolder && wasRead) return true;
  // The operator's relative path may be meant for another repository.
  if (origin.source === "operator" && !target.isAbsolute) return isListed && wasRead && target.path !== "";
  return isListed && (wasRead || !coverage.skipped.some(fits));
}

function disuse(root: string, { rule, target, value, origin }: Waiver): Diagnostic {
  const stats = statIfExists(target.isAbsolute ? target.path : join(root, target.path));
  const isShared = origin.source === "operator" && !target.isAbsolute;
  const remove = isShared ? "Delete it, unless another repository needs it" : "Delete it";
  const [cause, hint] = !stats
    ? ["its path does not exist", "Correct the path, or delete the waiver."]
    : stats.isDirectory() && !target.isFolder
      ? ["its path is a folder", "End the path with /**."]
      : ["nothing at its path fits it", value ? `${remove}, or copy its value from the evidence.` : `${remove}.`];
  return warning("WAIVER_UNUSED", `This waiver of ${rule} is unused: ${cause}`, {
    path: origin.file,
    line: origin.line,
    hint,
  });
}

export function openWaivers(place: Place): Waivers {
  const root = place.project.repositoryRoot;
  const checkouts = checkoutsOf(place.project);
  const all = readWaivers(place).map((waiver) => ({ ...waiver, fits: pathTest(waiver, checkouts) }));
  const inForce = all.filter((waiver) => !isRejected(waiver));
  const byRule = groupBy(inForce, ({ rule }) => rule);
  const used = new Set<Waiver>();

  return {
    find(rule, path, text) {
      const fitting = byRule.get(rule)?.filter(({ fits, value = "" }) => text.includes(value) && fits(path)) ?? [];
      // All count as used: a team still needs the waiver that one operator also has.
      for (const waiver of fitting) used.add(waiver);
      return fitting[0]?.origin;
    },
    report: (coverage) => [
      ...all.filter(isRejected).map((waiver) => rejection(place, waiver)),
      ...inForce
        .filter((waiver) => !used.has(waiver) && isCovered(root, waiver, coverage))
        .map((waiver) => disuse(root, waiver)),
    ],
  };
}
