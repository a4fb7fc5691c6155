import { type Diagnostic, hasErrors } from "../../base/diagnostics.js";
import { aliasSkill } from "../../install/alias-skill.js";
import { removePackage } from "../../install/remove.js";
import type { DeliveryResult } from "../../prepare/types.js";
import type { Handler, Outcome } from "../command.js";
import { describeDelivery, withoutRepeatedSteps } from "../describe/delivery.js";
import { type JobFlags, jobOptions } from "../package-job.js";

function outcomeOf(result: { delivery?: DeliveryResult; diagnostics: Diagnostic[] }, done: string): Outcome {
  const { delivery, diagnostics } = result;
  const printed = withoutRepeatedSteps(diagnostics, delivery);
  return { json: result, text: [done, ...describeDelivery(delivery)], printed, failed: hasErrors(diagnostics) };
}

export const alias: Handler<JobFlags> = async (invocation) => {
  const [skill = "", newId = ""] = invocation.args;
  const result = await aliasSkill(skill, newId, jobOptions(invocation));
  const done = `The skill ${result.id} of package ${result.name} has ${result.alias === result.id ? "its own id" : `the id ${result.alias}`}.`;
  return outcomeOf(result, done);
};

export const remove: Handler<JobFlags & { force?: boolean }> = async (invocation) => {
  const result = await removePackage(invocation.args[0] ?? "", {
    ...jobOptions(invocation),
    force: invocation.flags.force,
  });
  return outcomeOf(result, `Removed package ${result.name}${result.global ? " (global)" : ""}.`);
};
