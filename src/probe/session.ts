// One run of a host against the stand-in.
import { join } from "node:path";
import type { Environment } from "../base/environment.js";
import { readTextIfExists } from "../base/files.js";
import { tryParseJson } from "../base/json.js";
import { isRecord } from "../base/records.js";
import { withScratch } from "../base/scratch.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces } from "../hosts/hosts.js";
import { type HostProbe, keysMatching, type Rehearsal } from "../hosts/probe-support.js";
import { strictReader } from "../hosts/read-settings.js";
import { HOST_VERSIONS, versionIn } from "../hosts/versions.js";
import { type HeadlessEnding, runHeadless } from "../launch/headless.js";
import { withoutOuterHosts } from "../launch/variables.js";
import { type Firing, PROBE_VARIABLE, TRACE_FILE, VARIABLES_FILE } from "../runtime/hooks/trace.js";
import { withoutModelKeys } from "./model-keys.js";
import { furnish, watchLitter } from "./scratch.js";
import { type AwaitedServers, startDialogue, type Transcript } from "./script.js";
import { startStandIn } from "./stand-in.js";
import { installedVersion, isUnderstood } from "./version.js";

const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];
const FOLDER_VARIABLE = /_(HOME|DIR)$|^TMPDIR$/;

export interface Subject {
  workspace: Workspace;
  host: Host;
  probe: HostProbe;
}

export interface SessionOptions {
  program: string;
  prompt: string;
  servers: AwaitedServers;
  stop: AbortSignal;
}

export interface Session {
  version?: string;
  /** Absent when the host was not started, since its version is not understood. */
  ending?: HeadlessEnding;
  /** What asking for the version printed, when that held none. */
  versionOutput?: string;
  transcript?: Transcript;
  firings: Firing[];
  setAside: string[];
}

export function usesProxy(env: Environment): boolean {
  return PROXIES.some((name) => env[name]);
}

function hostEnvironment({ workspace, host }: Subject, rehearsal: Rehearsal, scratch: string): Environment {
  const { env, cwd, project, namedCatalog, trustedForThisRun } = workspace;
  return {
    ...withoutModelKeys(env),
    ...withoutOuterHosts(workspace, host),
    // Empty, so that no `.env` file fills them in.
    ...Object.fromEntries(PROXIES.map((name) => [name, ""])),
    NO_PROXY: "*",
    no_proxy: "*",
    PWD: cwd,
    TMPDIR: join(scratch, "tmp"),
    [PROBE_VARIABLE]: scratch,
    ...(trustedForThisRun && { KITBAG_TRUST: project.commonFolder }),
    ...(namedCatalog.flag && { AIR_CONFIG: namedCatalog.flag }),
    ...rehearsal.env,
  };
}

function movedFolders(own: Environment, changed: Environment): string {
  const names = keysMatching(changed, FOLDER_VARIABLE).filter((name) => changed[name] !== own[name]);
  return JSON.stringify(Object.fromEntries(names.map((name) => [name, own[name] ?? null])));
}

function readFirings(file: string): Firing[] {
  // A hook that was ended may have left half a line.
  const lines = (readTextIfExists(file) ?? "").split("\n").map(tryParseJson);
  return lines.filter(isRecord) as unknown as Firing[];
}

/** Throws, before anything is started, where the host's settings cannot be kept to the stand-in. */
export function runSession(subject: Subject, { program, prompt, servers, stop }: SessionOptions): Promise<Session> {
  const { workspace, host, probe } = subject;
  const { cwd } = workspace;
  const places = hostPlaces(workspace);
  const { package: packageName, tested = "", args: versionArgs = [] } = HOST_VERSIONS[host.id] ?? {};

  return withScratch(workspace.env, "probe", async (scratch) => {
    const { command, script, transcript } = startDialogue(probe, servers);
    const standIn = await startStandIn(script);
    try {
      const read = strictReader(places);
      const rehearsal = probe.rehearse({ cwd, places, read, url: standIn.url, scratch, prompt, command });
      const { args, input, files, loans, litter = [], setAside } = rehearsal;
      const env = hostEnvironment(subject, rehearsal, scratch);
      furnish(scratch, { loans, files: { ...files, [VARIABLES_FILE]: movedFolders(workspace.env, env) } });

      const known = installedVersion(program, packageName);
      const asked = known ? undefined : await runHeadless({ program, args: versionArgs, cwd: scratch, env }, stop);
      const version = known ?? (asked?.code === 0 ? versionIn(asked.stdout) : undefined);
      const unstarted = { version, firings: [], setAside };
      if (!version) return { ...unstarted, versionOutput: asked?.stderr || asked?.stdout };
      if (!isUnderstood(version, tested)) return unstarted;

      const tidy = watchLitter(litter);
      const ending = await runHeadless({ program, args, cwd, env, input }, stop).finally(tidy);
      return { ...unstarted, ending, transcript: transcript(), firings: readFirings(join(scratch, TRACE_FILE)) };
    } finally {
      await standIn.close();
    }
  });
}
