import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { isInside, pathBelow } from "../base/paths.js";
import { realPath, statSync } from "../base/read.js";
import type { Host } from "../hosts/host.js";
import { isDeliveredCopy } from "../ownership/marker.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import { SKILL_FILE, TOOL_FOLDERS } from "../skill/bundle.js";

const MOST_FOLDERS = 200_000;

export interface FoundBundle {
  /** As the host finds it, before any link is followed. */
  path: string;
  /** The real path of its SKILL.md. */
  file: string;
  /** Whether it is kitbag's marked copy. */
  delivered: boolean;
}

/**
 * The bundles that a host finds in one skills folder. Unlike the library's discovery, this keeps marked copies and
 * looks at no resource. No link is followed out of `boundary`.
 */
export function bundlesIn(
  root: string,
  host: Host,
  boundary?: string,
  skipped: ReadonlySet<string> = TOOL_FOLDERS,
  isKnownCopy: (real: string) => boolean = () => false,
): FoundBundle[] {
  const { depth, followsLinkedFile } = host.skills;
  const { entersBundles } = host.skills.reach;
  const found: FoundBundle[] = [];
  const seen = new Set<string>();

  function follow(path: string, kind: "isFile" | "isDirectory"): string | undefined {
    const real = unlessBroken(() => (statSync(path)[kind]() ? realPath(path) : undefined));
    return real && (!boundary || isInside(boundary, real)) ? real : undefined;
  }

  function visit(path: string, real: string | undefined, level: number): void {
    if (!real || seen.has(real) || seen.size >= MOST_FOLDERS) return;
    seen.add(real);
    if (level > 0 && isKnownCopy(real)) {
      found.push({ path, file: pathBelow(real, SKILL_FILE), delivered: true });
      return;
    }
    const entries = unlessBroken(() => listFolder(real)) ?? [];
    const skillFile = level > 0 ? entries.find(({ name }) => name === SKILL_FILE) : undefined;
    if (skillFile) {
      const linked = skillFile.isSymbolicLink() && followsLinkedFile && follow(join(real, SKILL_FILE), "isFile");
      const file = skillFile.isFile() ? join(real, SKILL_FILE) : linked;
      const isMarked = entries.some(({ name }) => name === MARKER_FILE);
      if (file) found.push({ path, file, delivered: isMarked && unlessBroken(() => isDeliveredCopy(real)) === true });
    }
    if (level === depth || (skillFile && !entersBundles)) return;
    for (const entry of entries) {
      const { name } = entry;
      if (name.startsWith(".") || skipped.has(name)) continue;
      if (entry.isDirectory()) visit(pathBelow(path, name), pathBelow(real, name), level + 1);
      else if (entry.isSymbolicLink()) visit(join(path, name), follow(join(real, name), "isDirectory"), level + 1);
    }
  }

  visit(root, follow(root, "isDirectory"), 0);
  return found;
}
