import type { AppliedWaiver } from "../check/types.js";

/** Stands for a rule's id in a waiver of a file that cannot be read or parsed. */
export const UNCHECKED = "scan/unchecked";

export interface Waiver {
  rule: string;
  /** With forward slashes, and none at the end. Unless absolute, it starts from the root, which itself is "". */
  target: { path: string; isFolder: boolean; isAbsolute: boolean };
  value?: string;
  origin: AppliedWaiver;
}
