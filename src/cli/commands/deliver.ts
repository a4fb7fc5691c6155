import { existsSync } from "node:fs";
import { join } from "node:path";
import { errorDiagnostic, hasErrors } from "../../base/diagnostics.js";
import { prepare as prepareHosts } from "../../prepare/prepare.js";
import type { DeliveryResult } from "../../prepare/types.js";
import type { Handler, Outcome } from "../command.js";
import { trustPrompt } from "../confirm.js";
import { describeDelivery, describeEveryChange, withoutRepeatedSteps } from "../describe/delivery.js";
import { paragraph } from "../paragraph.js";
import { asSettings, type OutputFlags, outputOptions, prepareCommand, refuseHostInList } from "../prepare-flags.js";
import { rulePrompt } from "../rule-prompt.js";
import type { Line } from "../terminal.js";

type DeliveryFlags = { global?: boolean; dryRun?: boolean; force?: boolean; host?: string[] };

/** What a host would lack on this machine says nothing of the files, and CI starts no host. */
const ABOUT_THIS_MACHINE = ["HOST_NEEDS_TRUST", "VARIABLE_UNSET"];

function checkOutcome(result: DeliveryResult): Outcome {
  const failed = hasErrors(result.diagnostics);
  const verdict = `The files of ${result.hosts.map(({ host }) => host).join(", ")} are up to date.`;
  const text = failed || result.hosts.length === 0 ? describeEveryChange(result) : [verdict];
  return {
    json: result,
    text,
    failed,
    printed: result.diagnostics.filter(({ code }) => !ABOUT_THIS_MACHINE.includes(code)),
  };
}

/** Only where there is a kitbag.json, which teammates and CI will take for the whole truth. */
function describeUnsaved(flags: OutputFlags, { root, dryRun, changes }: DeliveryResult): Line[] {
  const settings = asSettings(flags);
  if (!settings || flags.global || dryRun || changes.length === 0 || !existsSync(join(root, "kitbag.json"))) return [];
  return [paragraph("Flags are not remembered. To keep this choice, merge it into kitbag.json:"), `  ${settings}`];
}

export const prepare: Handler<DeliveryFlags & OutputFlags & { check?: boolean; frozen?: boolean }> = async (
  invocation,
) => {
  const { workspace, args, flags } = invocation;
  const { force, frozen, check } = flags;
  const hosts = [...args, ...(flags.host ?? [])];
  const dryRun = flags.dryRun || check;
  const result = await prepareHosts({
    ...workspace,
    ...outputOptions(flags),
    hosts,
    force,
    frozen,
    dryRun,
    diff: flags.dryRun,
    confirmTrust: trustPrompt(invocation),
    ...(check ? {} : rulePrompt(invocation)),
  }).catch((error) => {
    refuseHostInList(flags, () => error.code === "NO_HOSTS");
    throw error;
  });
  refuseHostInList(flags, (id) =>
    result.diagnostics.some(({ code, message }) => code === "ID_UNKNOWN" && message.includes(`"${id}"`)),
  );
  if (check && result.changes.length + result.keptEdits.length > 0) {
    const command = prepareCommand(hosts, flags);
    const hint =
      result.keptEdits.length > 0
        ? `Move the edits to the skill's source, or discard them with \`${command} --force\`.`
        : `Run \`${command}\`.`;
    result.diagnostics.push(errorDiagnostic("DRIFT", "The hosts' files are not what `prepare` would write", { hint }));
  }
  if (check && result.diagnostics.some(({ code }) => code === "SELECTION_MISSING")) {
    const hint = "Give --check the flags that `prepare` had.";
    result.diagnostics.push(errorDiagnostic("DRIFT", "What a catalog brought could not be checked", { hint }));
  }
  if (check) return checkOutcome(result);
  return {
    json: result,
    text: result.hosts.length === 0 ? ["Nothing was written."] : describeDelivery(result),
    printed: withoutRepeatedSteps(result.diagnostics, result),
    closing: describeUnsaved(flags, result),
    failed: hasErrors(result.diagnostics),
  };
};

export const clean: Handler<DeliveryFlags> = async ({ workspace, args, flags }) => {
  const { global, force, dryRun } = flags;
  const { clean: cleanHosts } = await import("../../prepare/clean.js");
  const result = await cleanHosts({ ...workspace, hosts: [...args, ...(flags.host ?? [])], global, force, dryRun });
  return { json: result, text: describeDelivery(result), failed: hasErrors(result.diagnostics) };
};
