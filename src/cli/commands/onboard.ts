import { hasErrors } from "../../base/diagnostics.js";
import { count, nameSome, oneLine } from "../../base/text.js";
import { onboard as onboardSkills } from "../../onboard/onboard.js";
import type { ModelWork, OnboardedSkill, OnboardPreview } from "../../onboard/types.js";
import type { Handler } from "../command.js";
import { confirm, notConfirmed } from "../confirm.js";
import { describeNext } from "../describe/next.js";
import { fatalInterruption } from "../interruption.js";
import type { Line } from "../terminal.js";

type Flags = { host: string; dryRun?: boolean; mappedOnly?: boolean; timeout?: number };

const MOST_NAMED = 20;
const ACTIONS = { copied: "a copy in", rewritten: "where it lies, in", updated: "an update of" };

const describeWork = ({ passages, calls }: ModelWork): string =>
  `${count(passages, "passage")}, in ${count(calls, "call")}`;

function describeSkill({ id, action, path, files, diff, left }: OnboardedSkill, dryRun: boolean): Line[] {
  const forModel = dryRun
    ? left.map(({ file, line, names }) => [`Needs a model: ${file}:${line} (${names.join(", ")})`])
    : [];
  return [
    [{ colour: "bold", text: oneLine(id) }, `: ${ACTIONS[action]} ${path}`],
    [`Files: ${nameSome(files, MOST_NAMED)}`],
    ...(diff ? [diff.trimEnd()] : []),
    ...forModel,
    "",
  ];
}

const describePreview = ({ skills }: OnboardPreview, dryRun = false): Line[] =>
  skills.flatMap((skill) => describeSkill(skill, dryRun));

export const onboard: Handler<Flags> = async (invocation) => {
  const { args: ids, flags, workspace, terminal } = invocation;
  const { host, dryRun, mappedOnly, timeout: timeoutSeconds } = flags;
  const signal = fatalInterruption(terminal);
  const result = await onboardSkills({
    ...workspace,
    host,
    ids,
    dryRun,
    mappedOnly,
    timeoutSeconds,
    signal,
    onModelWork: (work) => terminal.tell([`Asking the model of ${work.host} to restate ${describeWork(work)}.`]),
    confirm: (preview) =>
      confirm(
        invocation,
        describePreview(preview),
        preview.diagnostics,
        `Save ${count(preview.skills.length, "skill")} for ${host}?`,
      ),
  });
  const { skills, unchanged, model, declined, diagnostics } = result;
  if (declined) diagnostics.push(notConfirmed(invocation, "Nothing was saved"));
  const outcome = { json: result, failed: hasErrors(diagnostics) };
  if (declined) return { ...outcome, text: [] };
  const current = unchanged.length > 0 ? [`Onboarded already: ${count(unchanged.length, "skill")}.`] : [];
  if (skills.length === 0) return { ...outcome, text: [...current, "Nothing was changed."] };
  if (dryRun) {
    const asks = model.calls > 0 ? [`A model would be asked to restate ${describeWork(model)}.`] : [];
    return {
      ...outcome,
      text: [...describePreview(result, true), ...current, ...asks, "This was a dry run: nothing was changed."],
    };
  }
  const done = `Onboarded ${count(skills.length, "skill")} for ${host}. \`kitbag undo\` takes this back.`;
  const next = describeNext(`kitbag prepare --global ${host}`, "It lets the host find them.");
  return { ...outcome, text: [done, ...current, ...next] };
};
