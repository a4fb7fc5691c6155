import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { Line, Terminal } from "./terminal.js";

/** The options that mean the same in every command that takes them, as parsed. */
export interface CommonFlags extends Pick<WorkspaceOptions, "config" | "gitProtocol" | "target"> {
  json?: boolean;
  trust?: boolean;
  yes?: boolean;
}

export interface Invocation<Flags = object> {
  args: string[];
  flags: Flags & CommonFlags;
  workspace: WorkspaceOptions;
  terminal: Terminal;
}

/** What a command has to say, in both forms. The caller prints one, and sets the exit code. */
export interface Outcome {
  json: { diagnostics: Diagnostic[] } & object;
  /** Lines for a person, or exact text for a model. */
  text: Line[] | string;
  /** Follows the diagnostics, so that the next step is the last thing on the screen. */
  closing?: Line[];
  failed?: boolean;
  /** The diagnostics worth printing beside the text, when that is not all of them. */
  printed?: Diagnostic[];
  /** Every diagnostic is printed, however many there are of one kind. */
  listsAll?: boolean;
}

export type Handler<Flags = object> = (invocation: Invocation<Flags>) => Promise<Outcome>;
