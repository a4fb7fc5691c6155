import type { Command } from "commander";

/** A command's words after `kitbag`. */
export function nameOf(command: Command): string {
  return command.parent ? `${nameOf(command.parent)} ${command.name()}`.trimStart() : "";
}

/** Those that its help lists, but for `help` itself. */
export function subcommandsOf(command: Command): Command[] {
  return command
    .createHelp()
    .visibleCommands(command)
    .filter((inner) => command.commands.includes(inner));
}

/** Every command below this one, those that only hold others included. */
export function commandsBelow(command: Command): Command[] {
  return subcommandsOf(command).flatMap((inner) => [inner, ...commandsBelow(inner)]);
}

/** The command that the words name as far as they can be followed, and the words after it. */
export function commandAt(command: Command, words: string[]): { command: Command; rest: string[] } {
  const inner = command.commands.find((candidate) => candidate.name() === words[0]);
  return inner ? commandAt(inner, words.slice(1)) : { command, rest: words };
}
