import type { Diagnostic } from "../base/diagnostics.js";
import { projectContext } from "../context/project-context.js";
import { standingIndex } from "../disclosure/standing-index.js";
import { SKILL_POINTER } from "../disclosure/standing-index-pointer.js";
import { announceWorkflow } from "../evidence/announce-workflow.js";
import { READING_COMMANDS } from "../hosts/allow-rules.js";
import type { Host } from "../hosts/host.js";
import type { Abilities, Attachment } from "../hosts/launch-support.js";
import { ownHook } from "../hosts/own-hook.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { NO_STUBS, planStubs, type Stubs } from "./stubs.js";
import type { LaunchRole } from "./types.js";

export interface Attached {
  attachment: Attachment;
  stubs: Stubs;
  /** What a hook must leave unsaid, since the host has it. */
  given: { index: boolean; context: boolean };
  diagnostics: Diagnostic[];
}

export const NOTHING_ATTACHED: Attached = {
  attachment: { prompt: "", stubs: NO_STUBS.texts, worker: false, allowed: [] },
  stubs: NO_STUBS,
  given: { index: false, context: false },
  diagnostics: [],
};

const workerLine = (name: string): string =>
  `To delegate a self-contained task, prefer the \`${name}\` agent to a general-purpose one: it costs less on every turn.`;

/** What one seat on one host is given. Where kitbag's hook runs, the index or pointer and the context are its to say. */
export async function attach(
  library: ResolvedLibrary,
  host: Host,
  abilities: Abilities,
  { role, bare }: { role: LaunchRole; bare: boolean },
): Promise<Attached> {
  const { cwd, env, settings, trustedForThisRun: trust } = library.workspace;
  const leads = role === "orchestrator";
  const worker = leads && abilities.worker ? workerLine(abilities.worker) : "";
  const hook = settings["hooks.enabled"] ? abilities.hook : undefined;
  const hookRuns = hook === "attached" || hook === "prepared";
  const index = leads && (abilities.stubs || !hookRuns) ? await standingIndex(library, { host }) : undefined;
  const stubs = abilities.stubs ? planStubs(library, host, index, Buffer.byteLength(SKILL_POINTER + worker)) : NO_STUBS;

  const pointer = settings["index.enabled"] ? SKILL_POINTER : "";
  const opening = index && stubs.listed.length === 0 ? index.text : pointer;
  const needsContext = !hookRuns && !bare && settings["hooks.context"];
  const context = needsContext ? await projectContext({ cwd, env, trust, host: host.id }) : undefined;
  const announced = hookRuns ? [] : [announceWorkflow(library.workspace), opening.trimEnd()];
  return {
    attachment: {
      prompt: [...announced, worker, context?.text].filter(Boolean).join("\n\n"),
      hook: hook === "attached" ? host.hooks?.translate(ownHook(), "project") : undefined,
      stubs: stubs.texts,
      worker: worker !== "",
      allowed: settings["gateway.allowRules"] === false ? [] : READING_COMMANDS.map((command) => `kitbag ${command}`),
    },
    stubs,
    given: { index: stubs.listed.length > 0 || hook === "doubtful", context: hook === "doubtful" },
    diagnostics: [...(index?.diagnostics ?? []), ...(context?.diagnostics ?? [])],
  };
}
