import type { Diagnostic } from "../../base/diagnostics.js";
import type { Check } from "../types.js";

/** A folder with an ecosystem's manifest. */
export interface Survey {
  /** The manifest's path and text. */
  path: string;
  text: string;
  /** Whether the folder holds any of these files. */
  has(...names: string[]): boolean;
  /** The same for the folders above it too, within the repository, where a monorepo keeps its lock. */
  inherits(...names: string[]): boolean;
  /** An error means that the project's tests cannot be run, without which its other checks are no evidence. */
  diagnostics: Diagnostic[];
}

export type Found = Pick<Check, "id" | "kind" | "command">;

/** It finds only what a project has adopted: a linter that nobody set up would fail it for no fault. */
export interface Ecosystem {
  manifest: string;
  find(survey: Survey): (Found | false)[];
}
