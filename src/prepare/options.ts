import type { SelectionRequest } from "../catalog/catalog.js";
import type { ConfirmTrust } from "../library/trust-request.js";
import type { CleanOptions } from "./types.js";

/** What one host would let its model do without asking. */
export interface RuleOffer {
  host: string;
  rules: string[];
}

/** These count only while `gateway.allowRules` is "ask". */
export interface RuleOptions {
  /** Writes the allow rules for every host of the run. */
  acceptRules?: boolean;
  /** Asked at a host's first delivery. Without it, no rule is added. */
  confirmRules?: (offers: RuleOffer[]) => Promise<boolean>;
}

/** `root`, `select` and `without` are laid over those of the settings. */
export interface PrepareOptions extends CleanOptions, SelectionRequest, RuleOptions {
  /** Makes skills native whatever the budget, but for those that are stowed or in `listing.onDemand`. */
  all?: boolean;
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
