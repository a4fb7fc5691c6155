import type { AliasOptions, PackageJobOptions } from "../install/types.js";
import type { Invocation } from "./command.js";
import { confirm, trustPrompt } from "./confirm.js";
import { table } from "./table.js";

export type JobFlags = { global?: boolean; prepare?: boolean };

export function jobOptions(invocation: Invocation<JobFlags>): PackageJobOptions {
  const { workspace, flags } = invocation;
  return { ...workspace, global: flags.global, prepare: flags.prepare, confirmTrust: trustPrompt(invocation) };
}

/** Only a person chooses ids, never `--yes`. Otherwise the clash is a warning, which gives the command. */
export function aliasPrompt(invocation: Invocation): AliasOptions {
  if (invocation.flags.yes || !invocation.terminal.interactive) return {};
  return {
    confirmAliases(offers) {
      const rows = offers.map(({ id, heldBy, alias }) => [id, heldBy, alias]);
      const question = `Use ${offers.length === 1 ? "this alias" : "these aliases"}, to have both?`;
      return confirm(invocation, ["", ...table(["ID", "STAYS WITH", "ALIAS"], rows)], [], question);
    },
  };
}
