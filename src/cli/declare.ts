import type { Command } from "commander";
import type { Handler } from "./command.js";

/** Adds a command with the options that all take. `load` runs only when the command does. `yes` explains `--yes`. */
export type Declare = (usage: string, summary: string, load: () => Promise<Handler<never>>, yes?: string) => Command;

/** A command that only holds others, such as `workflow`. */
export interface Group {
  command: Declare;
  group(name: string, summary: string): Group;
}
