import { UsageError } from "../base/errors.js";
import { LONGEST_TIMER_MS } from "../base/timers.js";
import { openWorkspace, refuseHomeAsProject } from "../config/workspace.js";
import { configuredServers } from "../disclosure/configured-servers.js";
import { refreshIndex } from "../disclosure/current-library.js";
import type { Host } from "../hosts/host.js";
import { hostsNamed } from "../hosts/hosts.js";
import type { HostProbe } from "../hosts/probe-support.js";
import { PROBES } from "../hosts/probe-table.js";
import { programOf } from "../launch/program.js";
import { refuseUnaccepted, trustedLibrary } from "./consent.js";
import { expectedHooks } from "./expected-hooks.js";
import { expectedServers, serverTrials } from "./expected-servers.js";
import { expectedSkills } from "./expected-skills.js";
import { readPrepared } from "./prepared.js";
import { reportOf } from "./report.js";
import { runSession } from "./session.js";
import type { ProbeOptions, ProbeReport } from "./types.js";

const DEFAULT_PROMPT = "Hello.";
const DEFAULT_TIMEOUT_SECONDS = 120;

function probeable(id: string): { host: Host; probe: HostProbe } {
  const [host] = hostsNamed([id]);
  const probe = PROBES[id];
  if (host && probe) return { host, probe };
  throw new UsageError("HOST_NOT_PROBEABLE", `kitbag cannot point ${host?.name} at its stand-in model`, {
    hint: `\`kitbag prepare ${id} --check\` checks its files. It can probe ${Object.keys(PROBES).join(", ")}.`,
  });
}

/**
 * Starts the host in the working directory against the stand-in model, and reports what that model received.
 * Throws, having started nothing, for an untrusted repository and for settings that could lead to a real provider.
 */
export async function probeHost(options: ProbeOptions): Promise<ProbeReport> {
  const { prompt = DEFAULT_PROMPT, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, signal, confirmTrust } = options;
  const { host, probe } = probeable(options.host);
  if (prompt.trim() === "") throw new UsageError("USAGE", "The prompt is empty", { hint: "Give some text, or none." });
  const workspace = openWorkspace(options);
  refuseHomeAsProject(workspace);
  const subject = { workspace, host, probe };
  const library = await trustedLibrary(workspace, confirmTrust);
  const program = programOf(host, workspace);

  const prepared = readPrepared(subject);
  const scopes = Object.values(prepared);
  const configured = configuredServers(library, [host], []);
  const expected = {
    skills: expectedSkills(subject, scopes),
    hooks: await expectedHooks(subject, scopes),
    servers: expectedServers(subject, scopes, configured),
  };
  refuseUnaccepted(workspace, configured, prepared.project.entriesIn(host.mcp.file, host.mcp.key));
  // As in a project that is in use, the first prompt then has an index.
  if (expected.hooks.some(({ kind }) => kind === "own")) await refreshIndex(workspace);

  workspace.onProgress?.(`Running ${host.name} against the stand-in model`);
  const timeout = AbortSignal.timeout(Math.min(Math.ceil(timeoutSeconds * 1000), LONGEST_TIMER_MS));
  const stop = AbortSignal.any(signal ? [signal, timeout] : [timeout]);
  const trials = serverTrials(workspace, expected.servers, signal);
  try {
    const answers = async (id: string): Promise<boolean> => (await trials.of(id))?.status === "available";
    const servers = { ids: expected.servers.map(({ id }) => id), answers };
    const session = await runSession(subject, { program, prompt, servers, stop });
    return await reportOf(subject, session, { library, prompt, prepared, expected, trials, timeoutSeconds, signal });
  } finally {
    await trials.end();
  }
}
