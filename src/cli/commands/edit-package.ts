import { hasErrors } from "../../base/diagnostics.js";
import { aliasSkill } from "../../install/alias-skill.js";
import { removePackage } from "../../install/remove.js";
import type { Handler } from "../command.js";
import { describeDelivery } from "../describe/delivery.js";
import { type JobFlags, jobOptions } from "../package-job.js";

export const alias: Handler<JobFlags> = async (invocation) => {
  const [skill = "", newId = ""] = invocation.args;
  const result = await aliasSkill(skill, newId, jobOptions(invocation));
  const done = `The skill ${result.id} of package ${result.name} has ${result.alias === result.id ? "its own id" : `the id ${result.alias}`}.`;
  return { json: result, text: [done, ...describeDelivery(result.delivery)], failed: hasErrors(result.diagnostics) };
};

export const remove: Handler<JobFlags & { force?: boolean }> = async (invocation) => {
  const result = await removePackage(invocation.args[0] ?? "", {
    ...jobOptions(invocation),
    force: invocation.flags.force,
  });
  const removed = `Removed package ${result.name}${result.global ? " (global)" : ""}.`;
  return { json: result, text: [removed, ...describeDelivery(result.delivery)], failed: hasErrors(result.diagnostics) };
};
