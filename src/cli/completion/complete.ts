import type { Argument, Command, Option } from "commander";
import { toDiagnostic } from "../../base/errors.js";
import { oneLine, printable, shorten } from "../../base/text.js";
import type { WorkspaceOptions } from "../../config/workspace.js";
import { commandAt, nameOf, subcommandsOf } from "../command-tree.js";
import { type Candidate, SOURCES } from "./values.js";

const LONGEST_DESCRIPTION = 70;

type Offer = Candidate[] | "files";

/** What the words before the cursor have settled. */
interface Reading {
  args: string[];
  /** The option whose value comes next. */
  open?: Option;
  config?: string;
  isPastOptions: boolean;
}

const optionNamed = ({ options }: Command, flag: string): Option | undefined =>
  options.find(({ long, short }) => long === flag || short === flag);

function read(command: Command, words: string[]): Reading {
  const reading: Reading = { args: [], isPastOptions: false };
  for (const word of words) {
    const { open, isPastOptions } = reading;
    if (!isPastOptions && word.startsWith("-")) {
      const option = optionNamed(command, word);
      reading.open = option?.required ? option : undefined;
      reading.isPastOptions = word === "--";
    } else if (open) {
      if (open.long === "--config") reading.config = word;
      if (!open.variadic) reading.open = undefined;
    } else reading.args.push(word);
  }
  return reading;
}

async function valuesOf(
  command: Command,
  slot: Argument | Option | undefined,
  { args, config }: Reading,
  typed: string,
  options: WorkspaceOptions,
): Promise<Offer> {
  if (!slot) return [];
  if (slot.argChoices) return slot.argChoices.map((word) => ({ word }));
  const [own, value = ""] = "flags" in slot ? [slot.long, /<(\w+)/.exec(slot.flags)?.[1]] : [slot.name(), slot.name()];
  const source = SOURCES[`${nameOf(command)} ${own}`] ?? SOURCES[value];
  if (typeof source !== "function") return source ?? [];
  try {
    return await source({ ...options, config }, args, typed);
  } catch (error) {
    // The command itself will say what is broken.
    toDiagnostic(error);
    return [];
  }
}

async function offerFor(program: Command, before: string[], typed: string, options: WorkspaceOptions): Promise<Offer> {
  const { command, rest } = commandAt(program, before[0] === "help" ? before.slice(1) : before);
  const reading = read(command, rest);
  if (typed.startsWith("-") && !reading.isPastOptions) {
    const [, flag, value = ""] = /^(--[^=]+)=(.*)$/s.exec(typed) ?? [];
    if (flag === undefined) {
      const visible = command.createHelp().visibleOptions(command);
      return visible.map(({ long = "", description }) => ({ word: long, description }));
    }
    const values = await valuesOf(command, optionNamed(command, flag), reading, value, options);
    return values === "files" ? values : values.map((found) => ({ ...found, word: `${flag}=${found.word}` }));
  }
  if (command.commands.length > 0 && rest.length === 0)
    return subcommandsOf(command).map((inner) => ({ word: inner.name(), description: inner.description() }));
  const declared = command.registeredArguments;
  const argument = declared[reading.args.length] ?? declared.find(({ variadic }) => variadic);
  return valuesOf(command, reading.open ?? argument, reading, typed, options);
}

/** The answer that the scripts read. The last of `words` is the one at the cursor, and may be empty. */
export async function complete(program: Command, words: string[], options: WorkspaceOptions): Promise<string[]> {
  const typed = words.at(-1) ?? "";
  const offer = await offerFor(program, words.slice(0, -1), typed, options);
  if (offer === "files") return ["files"];
  // An id is a repository's data: it must not add a line to the answer, or pass for a flag.
  const isPlain = (word: string): boolean =>
    printable(word) === word && !/[\t\n\\]/.test(word) && word.startsWith("-") === typed.startsWith("-");
  const lines = offer
    .filter(({ word }) => word.startsWith(typed) && isPlain(word))
    .map(({ word, description = "" }) => `${word}\t${shorten(oneLine(description), LONGEST_DESCRIPTION)}`);
  return ["words", ...lines];
}
