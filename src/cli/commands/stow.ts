import { hasErrors } from "../../base/diagnostics.js";
import { UsageError } from "../../base/errors.js";
import { byteSize, count, nameSome, oneLine } from "../../base/text.js";
import { stow as stowSkills } from "../../install/stow/stow.js";
import type { HostSaving, StowPreview, UnstowOptions } from "../../install/stow/types.js";
import { unstow } from "../../install/stow/unstow.js";
import type { Handler, Invocation, Outcome } from "../command.js";
import { confirm, notConfirmed } from "../confirm.js";
import { describeNext } from "../describe/next.js";
import { paragraph } from "../paragraph.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";

type Flags = { all?: boolean; keep?: string[]; undo?: boolean; dryRun?: boolean };

const MOST_NAMED = 10;
const AFTERWARDS =
  "Once prepared, a host gets an index within the listing budget in their place, and /<id> becomes `/kitbag <id>`.";

const skills = (ids: string[]): string => oneLine(`${count(ids.length, "skill")}: ${nameSome(ids, MOST_NAMED)}`);

function savingRow({ name, bytesBefore, bytesAfter, cutAtBytes: now = bytesBefore }: HostSaving): string[] {
  const after = Math.min(bytesAfter, now);
  return [name, ...[now, after, now - after].map(byteSize)];
}

function describeCut({ name, bytesBefore, cutAtBytes }: HostSaving): Line[] {
  const cut = `${name} now cuts ${byteSize(bytesBefore)} to fit its limit, so many skills lack their descriptions.`;
  return cutAtBytes === undefined ? [] : [paragraph(cut)];
}

function describePreview({ ids, folder, savings }: StowPreview): Line[] {
  const installed = savings.filter((saving) => saving.installed);
  const shown = installed.length > 0 ? installed : savings;
  const rows = table(["PER TURN ON", "NOW", "AFTER", "SAVED"], shown.map(savingRow));
  const listed = shown.length > 0 ? ["", ...rows, ...shown.flatMap(describeCut)] : [];
  return [paragraph(`To stow in ${folder}, ${skills(ids)}`, { indent: 2 }), ...listed, "", paragraph(AFTERWARDS), ""];
}

/** It names the hosts that have just lost the skills, since kitbag may deliver to none so far, or to others. */
function describeWayBack(savings: HostSaving[]): Line[] {
  const losers = savings.filter(({ installed, bytesBefore, bytesAfter }) => installed && bytesAfter < bytesBefore);
  const hosts = losers.map(({ host }) => host).join(" ") || "<host>";
  return describeNext(`kitbag prepare --global ${hosts}`, "It lets the hosts find them on demand, in every folder.");
}

async function undo(options: UnstowOptions): Promise<Outcome> {
  const result = await unstow(options);
  const { ids, dryRun, diagnostics } = result;
  const text = ids.length === 0 ? "Nothing was put back." : `${dryRun ? "Would put" : "Put"} back ${skills(ids)}`;
  return { json: result, text: [paragraph(text, { indent: 2 })], failed: hasErrors(diagnostics) };
}

async function putAway(invocation: Invocation<Flags>, options: UnstowOptions): Promise<Outcome> {
  const result = await stowSkills({
    ...options,
    confirm: (preview) =>
      confirm(invocation, describePreview(preview), preview.diagnostics, `Stow ${count(preview.ids.length, "skill")}?`),
  });
  const { ids, dryRun, declined, diagnostics } = result;
  if (declined) diagnostics.push(notConfirmed(invocation, "Nothing was stowed"));
  const outcome = { json: result, failed: hasErrors(diagnostics) };
  if (declined) return { ...outcome, text: [] };
  if (ids.length === 0) return { ...outcome, text: ["Nothing was stowed."] };
  if (dryRun) return { ...outcome, text: [...describePreview(result), "This was a dry run: nothing moved."] };
  return {
    ...outcome,
    text: [`Stowed ${count(ids.length, "skill")}. \`kitbag stow --undo\` puts them back.`],
    closing: describeWayBack(result.savings),
  };
}

export const stow: Handler<Flags> = async (invocation) => {
  const { args: ids, flags, workspace } = invocation;
  if (flags.all && ids.length > 0)
    throw new UsageError("USAGE", "--all takes no ids", { hint: "Give one or the other." });
  const options = { ...workspace, ids, keep: flags.keep, dryRun: flags.dryRun };
  return flags.undo ? undo(options) : putAway(invocation, options);
};
