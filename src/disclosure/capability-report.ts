import type { Host } from "../hosts/host.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { CAPABILITIES } from "../skill/manifest.js";
import { capabilityStatus } from "./capabilities.js";
import { BUILT_IN_INTEGRATIONS, findIntegrations } from "./integrations.js";
import type { CapabilityOptions, CapabilityReport } from "./types.js";

/** Every capability, and every integration that is built in, required by a skill, or configured. */
export async function reportCapabilities(
  library: ResolvedLibrary,
  host: Host | undefined,
  options: CapabilityOptions = {},
): Promise<CapabilityReport> {
  const { settings, diagnostics } = library.workspace;
  const integrations = findIntegrations(library, host);
  const names = [
    ...BUILT_IN_INTEGRATIONS,
    ...library.skills.flatMap(({ header }) => header.requiredIntegrations),
    ...integrations.servers.map(({ name }) => name),
  ];
  const ids = [...new Set(names.map((name) => name.toLowerCase()))];
  const probed = options.probe
    ? await (await import("./probe/probe-servers.js")).probeServers(library.workspace, integrations.servers, options)
    : undefined;
  return {
    host: host?.id ?? null,
    capabilities: CAPABILITIES.map((id) => capabilityStatus(id, host, settings)),
    integrations: ids.map((id) => probed?.(id) ?? integrations.statusOf(id)),
    diagnostics: [...diagnostics, ...integrations.diagnostics],
  };
}
