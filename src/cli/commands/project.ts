import { hasErrors } from "../../base/diagnostics.js";
import { init as initProject } from "../../install/init.js";
import { revokeTrust } from "../../library/review-trust.js";
import type { Handler } from "../command.js";
import { confirm, describeRequests, notConfirmed, tableOfRequests } from "../confirm.js";
import { describeDelivery } from "../describe/delivery.js";
import { describeNext } from "../describe/next.js";
import { rulePrompt } from "../rule-prompt.js";

export const init: Handler<{ host?: string[]; prepare?: boolean }> = async (invocation) => {
  const { host: hosts, prepare } = invocation.flags;
  const result = await initProject({ ...invocation.workspace, ...rulePrompt(invocation), hosts, prepare });
  const { projectStatus } = await import("../../status/status.js");
  const next = invocation.flags.json ? undefined : (await projectStatus(invocation.workspace)).next;
  return {
    json: result,
    text: [`${result.path}: hosts ${result.hosts.join(", ") || "none"}`, ...describeDelivery(result.delivery)],
    closing: next && describeNext(next.command, next.reason),
    failed: hasErrors(result.diagnostics),
  };
};

export const trust: Handler<{ revoke?: boolean }> = async (invocation) => {
  if (invocation.flags.revoke) {
    const result = await revokeTrust(invocation.workspace);
    return {
      json: result,
      text: [`${result.repository} is no longer trusted. \`kitbag clean\` removes what was delivered.`],
    };
  }
  const { trustRepository } = await import("../../trust.js");
  let asked = false;
  const result = await trustRepository({
    ...invocation.workspace,
    confirm: (repository, requests) => {
      asked = true;
      return confirm(invocation, describeRequests(repository, requests), [], "Trust this repository?");
    },
  });
  if (!result.trusted) result.diagnostics.push(notConfirmed(invocation, "Nothing more was trusted"));
  const shown = asked ? [] : tableOfRequests(result.requests);
  return {
    json: result,
    text: result.trusted ? [...shown, `${result.repository} is trusted.`] : [],
    failed: !result.trusted,
  };
};
