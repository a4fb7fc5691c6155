import { basename } from "node:path";
import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import type { Scope } from "../hosts/places.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { redactor } from "../secrets/redactor.js";
import type { ExpectedHook } from "./expected-hooks.js";
import type { ExpectedServer, Trials } from "./expected-servers.js";
import type { ExpectedSkill } from "./expected-skills.js";
import { verdictOf } from "./findings.js";
import { expectedContext, judgeContext } from "./judge-context.js";
import { judgeHooks } from "./judge-hooks.js";
import { judgeServers } from "./judge-servers.js";
import { judgeSkills } from "./judge-skills.js";
import type { Prepared } from "./prepared.js";
import { comparable } from "./request.js";
import type { Session, Subject } from "./session.js";
import { sessionFaults } from "./session-faults.js";
import type { ProbeReport } from "./types.js";

export interface Expectations {
  library: ResolvedLibrary;
  prompt: string;
  prepared: Record<Scope, Prepared>;
  expected: { skills: ExpectedSkill[]; hooks: ExpectedHook[]; servers: ExpectedServer[] };
  trials: Trials;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

export async function reportOf(subject: Subject, session: Session, expectations: Expectations): Promise<ProbeReport> {
  const { workspace, host } = subject;
  const { library, prompt, prepared, expected, trials, timeoutSeconds, signal } = expectations;
  const scopes = Object.values(prepared);
  const { version, ending, transcript, firings, setAside } = session;

  const redact = redactor([...Object.entries(workspace.env), ...firings.flatMap(({ variables = [] }) => variables)]);
  const native = new Set(expected.skills.flatMap(({ name, path }) => [name, basename(path)]));
  const onDemand = library.skills.filter(({ id }) => !native.has(id)).length;
  const notes: Diagnostic[] = sessionFaults(subject, session, { prepared: scopes, timeoutSeconds, signal, redact });
  if (!scopes.some(({ isForHost }) => isForHost)) {
    notes.push(
      warning("PROBE_NOTHING_PREPARED", `Nothing was prepared for ${host.name}`, {
        hint: `Run ${prepared.project.command}.`,
      }),
    );
  }
  if (setAside.length > 0 && ending) {
    notes.push(
      info("PROBE_SETTINGS_SET_ASIDE", `${host.name} ran without these settings of yours: ${setAside.join(", ")}`),
    );
  }
  const nothing = { skills: [], otherSkills: [], onDemand, hooks: [], servers: [], context: [] };
  if (!transcript || signal?.aborted)
    return { host: host.id, version, verdict: verdictOf(notes), ...nothing, diagnostics: notes };

  const { first, turns } = transcript;
  const sent = comparable([...new Set(turns.flatMap(({ texts }) => texts))].join("\n"));
  const evidence = { ...subject, ...transcript, prepared, sent };
  const files = expectedContext(subject);
  const passedOn = [prompt, ...files.map(({ text }) => text), ...firings.flatMap(({ context }) => context ?? [])];
  const skills = judgeSkills(evidence, expected.skills, passedOn);
  const hooks = judgeHooks(
    { ...evidence, firings, finished: ending?.code === 0 && !ending.stopped, redact },
    expected.hooks,
  );
  const servers = await judgeServers(evidence, expected.servers, trials);
  const context = judgeContext(evidence, files);
  const diagnostics = [...[skills, hooks, servers, context].flatMap((found) => found.diagnostics), ...notes];
  const { model } = first.body;
  return {
    host: host.id,
    version,
    verdict: verdictOf(diagnostics),
    request: { bytes: Buffer.byteLength(first.raw), model: typeof model === "string" ? model : undefined },
    skills: skills.items,
    otherSkills: skills.others,
    onDemand,
    hooks: hooks.items,
    servers: servers.items,
    context: context.items,
    diagnostics,
  };
}
