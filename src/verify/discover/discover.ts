import { join } from "node:path";
import type { Diagnostic } from "../../base/diagnostics.js";
import { lstatIfExists, MOST_BYTES, readTextIfExists, refuseLinkOutside } from "../../base/files.js";
import { ancestors } from "../../base/paths.js";
import { LIMITS } from "../limits.js";
import type { Check } from "../types.js";
import { cargo } from "./cargo.js";
import { go } from "./go.js";
import { npm } from "./npm.js";
import { python } from "./python.js";

const ECOSYSTEMS = [npm, cargo, go, python];

/** Reads manifests, and starts nothing. */
export function discoverChecks(folder: string, repositoryRoot: string, diagnostics: Diagnostic[]): Check[] {
  const holds = (place: string, names: string[]): boolean => names.some((name) => lstatIfExists(join(place, name)));
  const has = (...names: string[]): boolean => holds(folder, names);
  const inherits = (...names: string[]): boolean =>
    ancestors(folder, repositoryRoot).some((place) => holds(place, names));
  return ECOSYSTEMS.flatMap(({ manifest, find }) => {
    const path = join(folder, manifest);
    const text = readTextIfExists(refuseLinkOutside(repositoryRoot, path), MOST_BYTES.handWritten);
    return text === undefined ? [] : find({ path, text, has, inherits, diagnostics });
  })
    .filter((found) => found !== false)
    .map((found) => ({ ...found, paths: [], changed: true, final: true, timeoutSeconds: LIMITS.defaultSeconds }));
}
