import { errorDiagnostic, hasErrors } from "../../base/diagnostics.js";
import { prepare as prepareHosts } from "../../prepare/prepare.js";
import type { Handler } from "../command.js";
import { trustPrompt } from "../confirm.js";
import { describeDelivery } from "../describe/delivery.js";
import { type OutputFlags, outputOptions, prepareCommand, refuseHostInList } from "../prepare-flags.js";
import { rulePrompt } from "../rule-prompt.js";

type DeliveryFlags = { global?: boolean; dryRun?: boolean; force?: boolean; host?: string[] };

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
  const text = result.hosts.length === 0 ? ["Nothing was written."] : describeDelivery(result);
  return { json: result, text, failed: hasErrors(result.diagnostics) };
};

export const clean: Handler<DeliveryFlags> = async ({ workspace, args, flags }) => {
  const { global, force, dryRun } = flags;
  const { clean: cleanHosts } = await import("../../prepare/clean.js");
  const result = await cleanHosts({ ...workspace, hosts: [...args, ...(flags.host ?? [])], global, force, dryRun });
  return { json: result, text: describeDelivery(result), failed: hasErrors(result.diagnostics) };
};
