import type { AuditFinding } from "../../audit/types.js";
import type { Diagnostic } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import type { PackagePart } from "../../config/settings.js";
import type { Workspace } from "../../config/workspace.js";
import type { PackageOrigin } from "../../library/digest.js";
import type { ResolvedLibrary } from "../../library/resolve.js";
import type { Clone } from "../../packages/clone.js";
import type { Aliases } from "../aliases.js";
import { auditPackage } from "../audit-package.js";
import type { PackageName } from "../find-package.js";
import { type Inspection, inspectPackage } from "../inspect.js";

export type Undo = () => Promise<void>;

/** What one commit brings. */
export interface Version extends Pick<Inspection, "skills" | "hooks" | "servers" | "notCarried" | "diagnostics"> {
  /** What each root and plugin of a catalog switches on. */
  memberships?: Map<string, { owner: string; member: string }>;
  audit(library: ResolvedLibrary): Promise<AuditFinding[]>;
}

/** What `update` and `--outdated` see, whether it is a project's pin, a global clone or a remote catalog. */
export interface Updatable extends PackageName {
  url: string;
  ref?: string;
  commit: string;
  /** Absent for a catalog. */
  part?: PackagePart;
  /** Whether it follows nothing that can move. */
  isPinned: boolean;
  /** Asks the server for the commit of its ref, and fetches nothing. */
  newest(workspace: Workspace): Promise<string | undefined>;
  /** Whether this upstream commit brings nothing new. */
  has(upstream: string): Promise<boolean>;
  /** With all history. */
  fetch(workspace: Workspace): Promise<Clone>;
  /** Throws if taking a commit that does not descend from the one in use would cost work of the user's. */
  refuseLosingWork?(): Promise<void>;
  /** Lends the files of the commit in use, if this machine has them, for when upstream no longer does. */
  withOwnFiles<T>(use: (folder: string | undefined) => Promise<T>): Promise<T>;
  /** `aliases` are in addition to its own. */
  read(folder: string, aliases?: Aliases): Promise<Version>;
  /** Puts the clone's commit in use. If it throws, the old one still is. */
  advance(clone: Clone, aliases?: Aliases): Promise<Undo>;
}

/** One that may turn out not to be updatable. */
export interface Candidate extends PackageName {
  isCatalog: boolean;
  /** Gives the reasons if it is not. */
  open(): Promise<Updatable | Diagnostic[]>;
}

export async function readPackageVersion(
  workspace: Workspace,
  origin: PackageOrigin,
  folder: string,
  part: PackagePart,
): Promise<Version> {
  const inspection = await inspectPackage(workspace, origin, folder, part);
  return { ...inspection, audit: (library) => auditPackage(library, inspection) };
}

export function changedMeanwhile(name: string): UserError {
  return new UserError("PACKAGE_CHANGED", `${name} was changed or removed while its update was being fetched`, {
    hint: "Run `kitbag update` again.",
  });
}
