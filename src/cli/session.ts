import { isSystemError, toDiagnostic, UsageError, UserError } from "../base/errors.js";
import type { CommonFlags, Invocation, Outcome } from "./command.js";
import { createTerminal, type Streams, type Terminal } from "./terminal.js";

export const EXIT = { failure: 1, usage: 2 };

/** One run of a command, from its parsed arguments to its output and exit code. */
export interface Session {
  terminal: Terminal;
  invocation(args: string[], flags: CommonFlags): Invocation<never>;
  finish(outcome: Outcome, asJson: boolean | undefined): void;
  /** `name` is the command's words after `kitbag`. */
  fail(error: unknown, name: string, asJson: boolean | undefined): void;
}

/** Undefined once the folder has been deleted. */
function workingDirectory(): string | undefined {
  try {
    return process.cwd();
  } catch (error) {
    if (isSystemError(error, "ENOENT")) return undefined;
    throw error;
  }
}

export function startSession(streams: Streams): Session {
  const { env } = process;
  const cwd = workingDirectory();
  const terminal = createTerminal(cwd, env, streams);
  // Printing spells unprintable characters as JSON itself would, so the text stays valid.
  const printJson = (value: Outcome["json"]): void => terminal.print([JSON.stringify(value, null, 2)]);

  return {
    terminal,
    invocation(args, flags) {
      if (!cwd)
        throw new UserError("FOLDER_MISSING", "The working directory has been deleted", { hint: "Change to another." });
      const { trust, config, gitProtocol, target } = flags;
      // A script's unset variable would otherwise name the working directory, and so trust a clone's catalog.
      if (config === "") throw new UsageError("USAGE", "--config is empty", { hint: "Give the path of an air.json." });
      const { interactive, progress: onProgress } = terminal;
      const workspace = { cwd, env, trust, config, gitProtocol, target, interactive, onProgress };
      return { args, flags: flags as never, workspace, terminal };
    },
    finish({ json, text, closing = [], failed, printed, listsAll }, asJson) {
      if (asJson) printJson(json);
      else if (typeof text === "string") terminal.write(text);
      else terminal.print(text);
      const errors = failed ? json.diagnostics.filter(({ severity }) => severity === "error") : [];
      terminal.report(asJson ? errors : (printed ?? json.diagnostics), { brief: !listsAll });
      if (!asJson) terminal.print(closing);
      if (failed) process.exitCode = EXIT.failure;
    },
    fail(error, name, asJson) {
      const diagnostics = [toDiagnostic(error)];
      if (asJson) printJson({ diagnostics });
      terminal.report(diagnostics);
      process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failure;
      if (error instanceof UsageError)
        void import("./examples.js").then(({ usageReminder }) => terminal.tell(usageReminder(name)));
    },
  };
}
