import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import type { Workspace } from "../config/workspace.js";
import { globalPackageNames } from "../packages/global-packages.js";

export interface PackageName {
  name: string;
  global: boolean;
}

/** The project's packages, then the global ones; with `onlyGlobal`, just those. */
export function packageNames(workspace: Workspace, onlyGlobal = false): PackageName[] {
  return [
    ...(onlyGlobal ? [] : Object.keys(workspace.settings.packages)).map((name) => ({ name, global: false })),
    ...globalPackageNames(workspace).map((name) => ({ name, global: true })),
  ];
}

/** Only a name that is found this way ever becomes part of a path. */
export function findPackage(workspace: Workspace, name: string, onlyGlobal = false): PackageName {
  const packages = packageNames(workspace, onlyGlobal);
  const found = packages.find((candidate) => candidate.name === name);
  if (found) return found;
  throw new UserError("PACKAGE_NOT_FOUND", `There is no ${onlyGlobal ? "global " : ""}package "${name}"`, {
    hint:
      didYouMean(
        name,
        packages.map((candidate) => candidate.name),
      ) ?? "`kitbag packages` lists them.",
  });
}
