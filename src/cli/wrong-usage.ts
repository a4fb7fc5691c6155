import type { Command, CommanderError } from "commander";
import { UsageError } from "../base/errors.js";
import { commandsBelow, nameOf, subcommandsOf } from "./command-tree.js";

/** What other tools call kitbag's commands. */
const OTHER_NAMES = new Map([
  ["install", "add"],
  ["uninstall", "remove"],
  ["rm", "remove"],
  ["ls", "list"],
  ["search", "match"],
  ["find", "match"],
  ["sync", "prepare"],
  ["apply", "prepare"],
  ["generate", "prepare"],
  ["upgrade", "update"],
  ["create", "new"],
  ["version", "--version"],
]);

const DASHED_ARGUMENTS = new Map([
  ["run", "The host's own arguments go after --, as in `kitbag run claude -- --continue`."],
  ["script", "Arguments for the script that start with - go after --."],
]);

function meantCommand(command: Command, typed: string): string | undefined {
  const inner = commandsBelow(command).filter((candidate) => candidate.name() === typed);
  const names = inner.length > 0 || command.parent ? inner.map(nameOf) : [OTHER_NAMES.get(typed) ?? []].flat();
  return names.length > 0 ? `Did you mean ${names.map((name) => `\`kitbag ${name}\``).join(" or ")}?` : undefined;
}

function hintFor(command: Command, code: string, typed: string, nearest: string | undefined): string | undefined {
  if (code === "commander.unknownCommand") return meantCommand(command, typed) ?? nearest;
  if (code !== "commander.unknownOption") return nearest;
  if (!command.parent && typed === "-v") return "Did you mean `kitbag --version`?";
  if (command.commands.length > 0 && /^(--json|--trust|--yes|-y)$/.test(typed))
    return `Put ${typed} after the command's whole name, as in \`kitbag workflow status ${typed}\`.`;
  return [nearest, DASHED_ARGUMENTS.get(nameOf(command))].filter(Boolean).join(" ") || undefined;
}

/** The parser's refusal, as kitbag words its own. */
export function wrongUsage(command: Command, { code, message }: CommanderError): UsageError {
  if (code === "commander.help") {
    const names = subcommandsOf(command).map((inner) => inner.name());
    return new UsageError("USAGE", `${command.name()} needs a command`, { hint: `It has ${names.join(", ")}.` });
  }
  const [, said = "", nearest] = /^(?:error: )?(.*?)(?:\n\((Did you mean [^\n]*)\))?$/s.exec(message) ?? [];
  const typed = /'(.*)'/s.exec(said)?.[1] ?? "";
  return new UsageError("USAGE", said, { hint: hintFor(command, code, typed, nearest) });
}
