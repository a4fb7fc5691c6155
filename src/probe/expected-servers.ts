import { groupBy } from "../base/records.js";
import type { Workspace } from "../config/workspace.js";
import type { ConfiguredServer } from "../disclosure/configured-servers.js";
import { probeServers } from "../disclosure/probe/probe-servers.js";
import type { IntegrationStatus } from "../disclosure/types.js";
import { hostPlaces } from "../hosts/hosts.js";
import type { Scope } from "../hosts/places.js";
import { isRepositoryFile } from "../hosts/read-settings.js";
import { withoutModelKeys } from "./model-keys.js";
import type { Prepared } from "./prepared.js";
import type { Subject } from "./session.js";

const TRIAL_SECONDS = 30;

export interface ExpectedServer {
  id: string;
  scope: Scope;
  prepared: boolean;
  /** Its entries in the host's settings, strongest first. None for one that was delivered, but is now off or gone. */
  entries: ConfiguredServer[];
}

export function expectedServers(
  { workspace, host }: Subject,
  prepared: Prepared[],
  configured: ConfiguredServer[],
): ExpectedServer[] {
  const places = hostPlaces(workspace);
  const byName = groupBy(
    configured.filter((server) => server.host),
    ({ name }) => name,
  );
  const owned = prepared.flatMap(({ scope, entriesIn }) =>
    entriesIn(host.mcp.file, host.mcp.key).map((id) => ({ id, scope })),
  );
  return [...new Set([...byName.keys(), ...owned.map(({ id }) => id)])].sort().map((id) => {
    const entries = byName.get(id) ?? [];
    const claim = owned.find((one) => one.id === id);
    const scope = claim?.scope ?? (entries.some(({ file }) => isRepositoryFile(places, file)) ? "project" : "global");
    return { id, scope, prepared: claim !== undefined, entries };
  });
}

export interface Trials {
  /** Starts or contacts the server, once, since hosts do not tell their model why one is missing. */
  of(id: string): Promise<IntegrationStatus | undefined>;
  /** Resolves when nothing that a trial started is left. */
  end(): Promise<void>;
}

/** For servers that the user has let the host start. */
export function serverTrials(workspace: Workspace, expected: ExpectedServer[], stop?: AbortSignal): Trials {
  const ended = new AbortController();
  const signal = AbortSignal.any(stop ? [stop, ended.signal] : [ended.signal]);
  const asInSession = { ...workspace, env: withoutModelKeys(workspace.env), trustedForThisRun: true };
  const begun = new Map<string, Promise<IntegrationStatus | undefined>>();
  async function attempt(id: string): Promise<IntegrationStatus | undefined> {
    const entries = expected.find((server) => server.id === id)?.entries ?? [];
    const accepted = entries.map((entry) => ({ ...entry, accepted: true }));
    return (await probeServers(asInSession, accepted, { signal, timeoutSeconds: TRIAL_SECONDS }))(id);
  }
  return {
    of(id) {
      const trial = begun.get(id) ?? attempt(id);
      begun.set(id, trial);
      return trial;
    },
    async end() {
      ended.abort();
      await Promise.allSettled(begun.values());
    },
  };
}
