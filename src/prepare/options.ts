import type { SelectionRequest } from "../catalog/catalog.js";
import type { ConfirmTrust } from "../library/trust-request.js";
import type { CleanOptions } from "./types.js";

/** `root`, `select` and `without` are laid over those of the settings. */
export interface PrepareOptions extends CleanOptions, SelectionRequest {
  /** Verifies every package against the lock, and fails before writing rather than change it. */
  frozen?: boolean;
  /** Without it, whatever is not yet trusted is held back, with an error diagnostic. */
  confirmTrust?: ConfirmTrust;
  /** A catalog's dangling ids and missing bodies only warn. */
  lenient?: boolean;
  /** A flat JSON object of variables, from `cwd`. Their values are written into the hosts' files. */
  secretsFile?: string;
  /** Adds to the result how each file changes. */
  diff?: boolean;
}
