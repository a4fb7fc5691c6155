import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import type { Workspace } from "../config/workspace.js";
import type { Source } from "../library/sources.js";
import { globalPackageNames } from "../packages/global-packages.js";

export interface PackageName {
  name: string;
  global: boolean;
}

export function isSourceOf({ name, global }: PackageName, source: Source): boolean {
  return source.package?.name === name && source.package.global === global;
}

/** The project's packages, then the global ones; with `onlyGlobal`, just those. */
export function packageNames(workspace: Workspace, onlyGlobal = false): PackageName[] {
  return [
    ...(onlyGlobal ? [] : Object.keys(workspace.settings.packages)).map((name) => ({ name, global: false })),
    ...globalPackageNames(workspace).map((name) => ({ name, global: true })),
  ];
}

/** A remote catalog is named by its `owner/repo`, and no package's name has a slash. */
export function isCatalogName(name: string): boolean {
  return /^(github:\/\/)?[a-z\d][\w-]*\/[\w.-]+(@.+)?$/i.test(name);
}

/** Only a name that is found this way ever becomes part of a path. */
export function findPackage(workspace: Workspace, name: string, onlyGlobal = false, moreHint = ""): PackageName {
  const packages = packageNames(workspace, onlyGlobal);
  const found = packages.find((candidate) => candidate.name === name);
  if (found) return found;
  if (isCatalogName(name)) {
    throw new UserError("PACKAGE_NOT_FOUND", `"${name}" is not a package's name`, {
      hint: "`kitbag packages` lists the names. To drop a remote catalog, take it out of the file that lists it.",
    });
  }
  const names = packages.map((candidate) => candidate.name);
  throw new UserError("PACKAGE_NOT_FOUND", `There is no ${onlyGlobal ? "global " : ""}package "${name}"`, {
    hint: didYouMean(name, names) ?? `\`kitbag packages\` lists them. ${moreHint}`.trimEnd(),
  });
}
