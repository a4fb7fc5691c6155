import { delimiter, join } from "node:path";
import type { Environment } from "../base/environment.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import { BIN } from "./folder.js";
import type { LaunchRole } from "./types.js";

export interface Seat {
  role: LaunchRole;
  /** Whether the host has the listing already, so that a hook gives only the pointer. */
  listed: boolean;
  /** Whether hooks are to add no project context. */
  bare: boolean;
}

/** What `kitbag` must know inside the session. Each of the seat's is set or removed, so none is left from an outer one. */
export function sessionVariables(workspace: Workspace, seat: Seat, folder: string): Environment {
  const { env, namedCatalog, trustedForThisRun } = workspace;
  const catalog = namedCatalog.flag ?? namedCatalog.variable;
  return {
    PATH: [join(folder, BIN), env.PATH ?? env.Path].filter(Boolean).join(delimiter),
    KITBAG_ROLE: seat.role,
    KITBAG_LISTED: seat.listed ? "1" : undefined,
    KITBAG_BARE: seat.bare ? "1" : undefined,
    // For this repository alone, since a session may clone others.
    ...(trustedForThisRun && env.KITBAG_TRUST !== "1" && { KITBAG_TRUST: workspace.project.commonFolder }),
    // As absolute paths, since the session's commands run in any folder.
    ...(catalog && { AIR_CONFIG: catalog }),
    ...(env.KITBAG_HOME && { KITBAG_HOME: join(workspace.folders.state, "..") }),
    ...(workspace.folders.builtIns && { KITBAG_BUILT_INS: workspace.folders.builtIns }),
  };
}

/** With an outer host's mark left on, `kitbag load` could not tell which host's capabilities to check. */
export function withoutOuterHosts({ env }: Workspace, host: Host): Environment {
  const marks = HOSTS.flatMap((other) => (other === host ? [] : (other.sessionVariable ?? [])));
  return Object.fromEntries(marks.filter((name) => env[name]).map((name) => [name, undefined]));
}
