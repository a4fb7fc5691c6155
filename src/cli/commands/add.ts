import { hasErrors } from "../../base/diagnostics.js";
import { UsageError, UserError } from "../../base/errors.js";
import { shortCommit } from "../../base/text.js";
import { addPackage } from "../../install/add.js";
import type { AddOptions } from "../../install/types.js";
import type { Handler, Invocation } from "../command.js";
import { confirm, notConfirmed } from "../confirm.js";
import { describeDelivery, withoutRepeatedSteps } from "../describe/delivery.js";
import { describePackage } from "../describe/package.js";
import { aliasPrompt, type JobFlags, jobOptions } from "../package-job.js";
import type { Question } from "../picker.js";
import { rulePrompt } from "../rule-prompt.js";

type AddFlags = JobFlags & {
  name?: string;
  ref?: string;
  skill?: string[];
  host?: string[];
  alias?: string[];
  all?: boolean;
};

function parseAliases(pairs: string[] = []): Record<string, string> {
  const aliases = new Map<string, string>();
  for (const pair of pairs) {
    const [, id, alias] = /^(.+)=([^=]+)$/s.exec(pair)?.map((side) => side.trim()) ?? [];
    if (!id || !alias)
      throw new UsageError("ALIAS_INVALID", `"${pair}" is no alias`, { hint: "Write --alias <id>=<new id>." });
    if ((aliases.get(id) ?? alias) !== alias)
      throw new UsageError("ALIAS_INVALID", `${id} is given two aliases`, { hint: "Keep one." });
    aliases.set(id, alias);
  }
  return Object.fromEntries(aliases);
}

/** Only for a person at a terminal that can redraw. */
function pickers({
  flags,
  terminal,
  workspace,
}: Invocation<AddFlags>): Pick<AddOptions, "chooseSkills" | "chooseHosts"> {
  if (flags.yes || flags.skill || !terminal.interactive || workspace.env?.TERM === "dumb") return {};
  async function ask(question: Question): Promise<string[]> {
    terminal.clearProgress();
    const picked = await (await import("../picker.js")).pick(question);
    if (!picked) throw new UserError("NOT_CONFIRMED", "Nothing was added");
    return picked;
  }
  return {
    async chooseSkills({ skills }) {
      const picked = await ask({ title: "Skills", choices: skills, ifNone: "takes the whole package" });
      return picked.length < skills.length ? picked : [];
    },
    chooseHosts(hosts) {
      const choices = hosts.map(({ id, name, installed }) => ({
        id,
        description: installed ? `${name}, installed` : name,
        marked: installed,
      }));
      return ask({ title: "Hosts", choices, ifNone: "delivers to none for now" });
    },
  };
}

export const add: Handler<AddFlags> = async (invocation) => {
  const { name, ref, all, skill: skills, host: hosts } = invocation.flags;
  const result = await addPackage(invocation.args[0] ?? "", {
    ...jobOptions(invocation),
    ...rulePrompt(invocation),
    ...aliasPrompt(invocation),
    ...pickers(invocation),
    aliases: parseAliases(invocation.flags.alias),
    name,
    ref,
    all,
    skills,
    hosts,
    confirm: (preview) => confirm(invocation, describePackage(preview), preview.diagnostics, `Add ${preview.name}?`),
  });
  if (result.declined) result.diagnostics.push(notConfirmed(invocation, "Nothing was added"));
  const added = `Added package ${result.package.name} at ${shortCommit(result.package.commit)}.`;
  const text = result.declined ? [] : ["", added, ...describeDelivery(result.delivery)];
  const failed = hasErrors(result.diagnostics);
  const closing =
    failed || result.package.global ? [] : ["Commit kitbag.json and kitbag.lock, and your team gets the same."];
  return { json: result, text, closing, failed, printed: withoutRepeatedSteps(result.diagnostics, result.delivery) };
};
