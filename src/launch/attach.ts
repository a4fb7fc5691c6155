import type { Diagnostic } from "../base/diagnostics.js";
import { projectContext } from "../context/project-context.js";
import { standingIndex } from "../disclosure/standing-index.js";
import { SKILL_POINTER } from "../disclosure/standing-index-pointer.js";
import type { Host } from "../hosts/host.js";
import type { Abilities, Attachment } from "../hosts/launch-support.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { NO_STUBS, planStubs, type Stubs } from "./stubs.js";
import type { Role } from "./types.js";

const READING_COMMANDS = ["kitbag match", "kitbag load", "kitbag read"];

export interface Attached {
  attachment: Attachment;
  stubs: Stubs;
  diagnostics: Diagnostic[];
}

export const NOTHING_ATTACHED: Attached = {
  attachment: { prompt: "", stubs: NO_STUBS.texts, worker: false, allowed: [] },
  stubs: NO_STUBS,
  diagnostics: [],
};

const workerLine = (name: string): string =>
  `To delegate a self-contained task, prefer the \`${name}\` agent to a general-purpose one: it costs less on every turn.`;

/** What one seat on one host is given. */
export async function attach(
  library: ResolvedLibrary,
  host: Host,
  abilities: Abilities,
  { role, bare }: { role: Role; bare: boolean },
): Promise<Attached> {
  const { cwd, env, settings, trustedForThisRun: trust } = library.workspace;
  const leads = role === "orchestrator";
  const worker = leads && abilities.worker ? workerLine(abilities.worker) : "";
  const index = leads ? await standingIndex(library, { host }) : undefined;
  const stubs = abilities.stubs ? planStubs(library, host, index, Buffer.byteLength(SKILL_POINTER + worker)) : NO_STUBS;

  const pointer = settings["index.enabled"] ? SKILL_POINTER : "";
  const opening = index && stubs.listed.length === 0 ? index.text : pointer;
  const context =
    bare || !settings["hooks.context"] ? undefined : await projectContext({ cwd, env, trust, host: host.id });
  return {
    attachment: {
      prompt: [opening.trimEnd(), worker, context?.text].filter(Boolean).join("\n\n"),
      stubs: stubs.texts,
      worker: worker !== "",
      allowed: settings["gateway.allowRules"] === false ? [] : READING_COMMANDS,
    },
    stubs,
    diagnostics: [...(index?.diagnostics ?? []), ...(context?.diagnostics ?? [])],
  };
}
