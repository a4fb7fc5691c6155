import { nameSome, shellWord } from "../base/text.js";
import type { ArtifactIds } from "../catalog/catalog.js";
import { byRunning } from "./check.js";
import type { Delivered } from "./delivered.js";
import type { Delivery } from "./delivery.js";
import { idsIn } from "./infer-flags.js";
import type { Flags } from "./rehearse.js";
import type { DoctorOptions, Fix } from "./types.js";

const FLAG_OF_LIST = { skills: "skill", hooks: "hook", mcpServers: "mcp-server", plugins: "plugin" } as const;

/** A value that starts with a dash would be read as another flag. */
function withValue(flag: string, value: string | undefined): string[] {
  if (value === undefined) return [];
  return value.startsWith("-") ? [`${flag}=${value}`] : [flag, value];
}

function listFlags(prefix: string, ids: ArtifactIds = {}): string[] {
  return (Object.keys(FLAG_OF_LIST) as (keyof ArtifactIds)[]).flatMap((list) =>
    withValue(prefix + FLAG_OF_LIST[list], ids[list]?.join(",") || undefined),
  );
}

/** As typed in a shell. */
export function flagWords({ root, select, without, withoutDefaults, all }: Flags): string[] {
  const leaving = withoutDefaults ? ["--without-defaults"] : listFlags("--without-", without);
  const words = [...withValue("--root", root), ...listFlags("--", select), ...leaving];
  return [...words, ...(all ? ["--all"] : [])].map(shellWord);
}

function commandWith({ target, configured, prepared, hosts }: Delivery, options: DoctorOptions, flags: Flags): string {
  // With no host named, `prepare` would take its files from one that the settings do not list.
  const isNamed =
    options.hosts?.length || (configured.length > 0 && prepared.some((host) => !configured.includes(host)));
  const words = [
    ...(isNamed ? hosts.map(({ id }) => id) : []),
    ...(target.scope === "global" ? ["--global"] : withValue("--target", options.target)),
    ...withValue("--config", options.config),
    ...(options.trust && target.scope === "project" ? ["--trust"] : []),
  ];
  return ["kitbag prepare", ...words.map(shellWord), ...flagWords(flags)].join(" ");
}

/** Runs `prepare` with the flags that it seems to have had, so that it undoes none of them. */
export function byPreparing(
  delivery: Delivery,
  options: DoctorOptions,
  { force = false, purpose = "", flags = delivery.inference?.flags ?? {} } = {},
): Fix {
  const command = commandWith(delivery, options, flags) + (force ? " --force" : "");
  const isUnknown = !delivery.inference?.rehearsal.plan && delivery.delivered.some(({ catalog }) => catalog);
  if (isUnknown) return { hint: "Mend the errors above, and then prepare again with the same flags as before." };
  if (delivery.delivered.some(({ secrets }) => secrets))
    return { hint: byRunning(`${command} --secrets-file <your file>`, purpose).hint };
  const fix = byRunning(command, purpose);
  const leftOut = idsIn(flags.without);
  return leftOut.length === 0
    ? fix
    : { command, hint: `${fix.hint} Drop the --without flags to get ${nameSome(leftOut)} too.` };
}

/** A run that does not know a part's catalog would leave the part as it is. */
export function byRestoring(delivery: Delivery, options: DoctorOptions, { id, source, catalog }: Delivered): Fix {
  const { plan, selected } = delivery.inference?.rehearsal ?? {};
  const isOutOfSight = (catalog || source === undefined) && plan?.unasked.length && !selected?.catalog;
  return isOutOfSight || (catalog && plan?.unasked.includes(id))
    ? {
        hint: "Prepare again with the catalog and flags that it had, as in `kitbag prepare --config <file> --root <id>`.",
      }
    : byPreparing(delivery, options);
}
