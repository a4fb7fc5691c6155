import { hasErrors } from "../../base/diagnostics.js";
import type { UpdatePreview } from "../../install/update/types.js";
import { updatePackages } from "../../install/update/update.js";
import type { Handler, Invocation } from "../command.js";
import { confirm, notConfirmed } from "../confirm.js";
import { describeDelivery, withoutRepeatedSteps } from "../describe/delivery.js";
import { describeChanges, describeCode, describeDiff, describeUpdate } from "../describe/update.js";
import { aliasPrompt, type JobFlags, jobOptions } from "../package-job.js";

type UpdateFlags = JobFlags & { dryRun?: boolean; diff?: boolean; allowRewrite?: boolean };

function confirmUpdate(invocation: Invocation, preview: UpdatePreview, diff: () => string): Promise<boolean> {
  const more = { answer: /^d(iff)?$/i, lines: () => [...describeDiff(diff()), ...describeCode(preview)] };
  const question = `Update ${preview.name}? (d shows the diff)`;
  return confirm(invocation, describeChanges(preview), preview.diagnostics, question, more);
}

export const update: Handler<UpdateFlags> = async (invocation) => {
  const { dryRun, diff, allowRewrite } = invocation.flags;
  const result = await updatePackages({
    ...jobOptions(invocation),
    ...aliasPrompt(invocation),
    name: invocation.args[0],
    dryRun,
    diff,
    allowRewrite,
    confirm: (preview, makeDiff) => confirmUpdate(invocation, preview, makeDiff),
  });
  for (const { name, status } of result.packages) {
    if (status === "declined") result.diagnostics.push(notConfirmed(invocation, `${name} was not updated`));
  }
  const available = result.packages.filter(({ status }) => status === "available");
  const updates = result.packages.length > 0 ? result.packages.map(describeUpdate) : ["There are no packages."];
  return {
    json: result,
    text: [...available.flatMap(describeChanges), ...updates, ...result.deliveries.flatMap(describeDelivery)],
    printed: withoutRepeatedSteps(result.diagnostics, ...result.deliveries),
    failed: hasErrors(result.diagnostics),
  };
};
