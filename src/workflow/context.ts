import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic, UsageError } from "../base/errors.js";
import { fence } from "../base/fence.js";
import { printable, printableLine } from "../base/text.js";
import { openWorkspace } from "../config/workspace.js";
import { markUntrusted, skillSection } from "../disclosure/model-text.js";
import { openForLoading } from "../disclosure/open-library.js";
import type { StackedSkill } from "../disclosure/types.js";
import { trustJudge } from "../library/trust.js";
import { APPROVE_COMMAND } from "./gates.js";
import { refusalsIn } from "./judge.js";
import { stepUnderWay } from "./leave-step.js";
import { survey } from "./report.js";
import { skillsOf } from "./steps.js";
import { findWorkflow } from "./store.js";
import type { WorkflowContext, WorkflowContextOptions, WorkflowReport } from "./types.js";

interface Loaded {
  sections: Map<string, { skill: StackedSkill; text: string }>;
  diagnostics: Diagnostic[];
}

/** A skill that is refused costs the step nothing else. One that the user disabled is not even a failure. */
async function loadAll(ids: string[], options: WorkflowContextOptions & { builtInOnly: boolean }): Promise<Loaded> {
  const library = await openForLoading(options);
  const loaded: Loaded = { sections: new Map(), diagnostics: [] };
  for (const id of ids) {
    try {
      const { stack, resources, diagnostics } = await library.load(id, { host: options.host, surface: "workflow" });
      loaded.diagnostics.push(...diagnostics);
      for (const skill of stack) {
        const own = resources.filter(({ skillId }) => skillId === skill.id || skillId === skill.qualifiedId);
        loaded.sections.set(skill.qualifiedId, { skill, text: skillSection(skill, own) });
      }
    } catch (error) {
      if (error instanceof UsageError) throw error;
      const refusal = toDiagnostic(error);
      loaded.diagnostics.push(refusal.code === "SKILL_DISABLED" ? asWarning(refusal) : refusal);
    }
  }
  return loaded;
}

const PROFILE =
  "This is frontend work. `kitbag frontend profile` gives the repository's own fonts, colours, spacing and components.";

const listed = (items: string[]): string => items.map((item) => `- ${printableLine(item)}`).join("\n");

function documentsPart({ steps, gates }: WorkflowReport): string[] {
  const lines = steps.flatMap(({ id, document }) => {
    const approval = gates.find(({ step, gate }) => step === id && gate === "approval");
    if (approval)
      return `${document} (${approval.passed ? "approved: follow it, and leave it as it is" : "not approved"})`;
    const design = gates.find(({ step, gate }) => step === id && gate === "design");
    return design ? `${document} (${design.passed ? "follow it, and keep it true" : "not complete"})` : [];
  });
  return lines.length > 0 ? [`Documents:\n${listed(lines)}`] : [];
}

function gatesPart({ step, gates }: WorkflowReport, isTrusted: boolean): string[] {
  const wanted = gates.filter((gate) => gate.step === step).map(({ wants }) => wants);
  const closed = refusalsIn(gates);
  const reasons = listed(closed.map(({ step, reason }) => `${step}: ${reason}`));
  const hints = [...new Set(closed.flatMap(({ hint }) => hint ?? []))].map(printableLine);
  // A reason may quote the repository's file names. A hint is kitbag's own word, which a mark would disown.
  const unmet = ["Not met yet:", isTrusted ? reasons : markUntrusted(reasons), ...hints];
  return [
    wanted.length > 0 ? `To leave this step, the gate wants:\n${listed(wanted)}` : "This step has no gate of its own.",
    ...(gates.length > wanted.length ? ["The gates of earlier steps are judged again too."] : []),
    ...(closed.length > 0 ? [unmet.join("\n")] : []),
  ];
}

function nextPart(next: string): string {
  const lead = next.startsWith(APPROVE_COMMAND)
    ? "When the document is written, ask the user to read it. Only on their word"
    : "When the step's work is done";
  return `${lead}, run: ${next}\n\`kitbag workflow status\` always gives the command after that.`;
}

/** What a model needs for the current step. Its skills are loaded as `load` does it, and journalled. */
export async function workflowContext(options: WorkflowContextOptions = {}): Promise<WorkflowContext> {
  const workspace = openWorkspace(options);
  const stored = findWorkflow(workspace, options.id);
  const step = stepUnderWay(workspace, stored);
  const { builtInOnly, classification } = stored;
  const { sections, diagnostics: ofSkills } = await loadAll(skillsOf(step, classification), {
    ...options,
    builtInOnly,
  });
  const { workflow, next } = await survey(workspace, stored);

  const steps = workflow.steps.filter(({ state }) => state !== "left-out").map(({ id }) => id);
  const task = fence("task", printable(workflow.task));
  const parts = [
    `# Workflow ${workflow.id} (${workflow.kind}), step ${step.id}`,
    `The steps are ${steps.join(", ")}. Do this one only. The text in <${task.tag}> is the task.\n${task.block}`,
    ...documentsPart(workflow),
    ...(classification.frontend ? [PROFILE] : []),
    ...gatesPart(workflow, trustJudge(workspace).trusted),
    nextPart(next),
    ...[...sections.values()].map(({ text }) => text.trimEnd()),
  ];
  const skills = [...sections.values()].map(({ skill }) => skill);
  // Each load repeats what is wrong with the settings.
  const diagnostics = [
    ...new Map([...workspace.diagnostics, ...ofSkills].map((one) => [JSON.stringify(one), one])).values(),
  ];
  return { workflow, skills, text: `${parts.join("\n\n")}\n`, notes: [], next, diagnostics };
}
