// How to do without one skill, hook or server, which depends on where it comes from.
import type { Diagnostic } from "../base/diagnostics.js";
import { shellWord } from "../base/text.js";
import type { Source } from "../library/sources.js";
import type { Delivery } from "./delivery.js";
import { LISTS, pluginsBringing } from "./infer-flags.js";

/** Adding a package again never takes anything away, so it has to go first. */
export function byNarrowing({ scope, package: origin }: Source): string {
  const command = `kitbag remove ${shellWord(scope)}${origin?.global ? " --global" : ""}`;
  return `Run \`${command}\`, and add the package again with --skill for each skill that you want.`;
}

/** For what a host cannot do of the hook or server whose qualified id starts the message. */
export function gapHint({ inference, settingsFile }: Delivery, { message }: Diagnostic): string | undefined {
  if (!inference) return undefined;
  const { selected } = inference.rehearsal;
  for (const { list } of LISTS.filter(({ kind }) => kind !== "skill")) {
    const item = selected.chosen[list].find(({ qualifiedId }) => message.startsWith(`${qualifiedId} `));
    if (!item) continue;
    const edit = item.remote ? "" : `Edit ${item.body ?? item.index} to use only what that host has. `;
    const plugins = pluginsBringing(selected, [item]).map(({ qualifiedId }) => qualifiedId);
    const without = { [list]: [item.qualifiedId], ...(plugins.length > 0 && { plugins }) };
    return `${edit}To leave it out for every host, merge ${JSON.stringify({ without })} into ${settingsFile}.`;
  }
  const scan = selected.library.scans.find(({ source }) => source.package && message.startsWith(`@${source.scope}/`));
  return (
    scan && `Only its author can change it. To do without the package's hooks and servers: ${byNarrowing(scan.source)}`
  );
}
