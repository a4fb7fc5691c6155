import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { policyHint } from "../config/policy-hint.js";
import type { Host } from "../hosts/host.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { Manifest } from "../skill/manifest.js";
import { capabilityStatus } from "./capabilities.js";

function checkCapabilities({ workspace }: ResolvedLibrary, manifest: Manifest, host: Host | undefined): Diagnostic[] {
  const unsupported = (ids: Manifest["requiredCapabilities"]): string[] =>
    ids
      .map((id) => capabilityStatus(id, host, workspace.settings))
      .filter(({ status }) => status === "unsupported")
      .map(({ id, reason }) => `${id}, but ${reason}`);

  const [missing] = unsupported(manifest.requiredCapabilities);
  if (missing) {
    throw new UserError("CAPABILITY_UNSUPPORTED", `${manifest.id} requires ${missing}`, {
      hint: `${policyHint(workspace.folders)} See \`kitbag capabilities\`.`,
    });
  }
  return unsupported(manifest.optionalCapabilities).map((lack) =>
    warning("CAPABILITY_UNSUPPORTED", `${manifest.id} works best with ${lack}`),
  );
}

async function checkIntegrations(
  library: ResolvedLibrary,
  manifests: Manifest[],
  host: Host | undefined,
): Promise<Diagnostic[]> {
  const required = manifests.flatMap(({ id, requiredIntegrations }) =>
    requiredIntegrations.map((name) => ({ id, name })),
  );
  if (required.length === 0) return [];
  const { findIntegrations } = await import("./integrations.js");
  const { statusOf, diagnostics } = findIntegrations(library, host);
  const notes = required.flatMap(({ id, name }) => {
    const { status, reason, hint } = statusOf(name);
    if (status === "available") return [];
    if (status === "unverified") return info("INTEGRATION_UNVERIFIED", `${name} is ${status}: ${reason}`);
    const unread = diagnostics.map(({ path, message }) => ` ${path} could not be read: ${message}`).join("");
    throw new UserError(
      "INTEGRATION_UNAVAILABLE",
      `${id} requires the integration ${name}, which is unavailable: ${reason}`,
      {
        hint: `${hint}${unread}`,
      },
    );
  });
  return [...diagnostics, ...notes];
}

/** Throws if any skill of a stack needs what the host, the policy or the settings do not give. */
export async function checkGates(
  library: ResolvedLibrary,
  manifests: Manifest[],
  host: Host | undefined,
): Promise<Diagnostic[]> {
  return [
    ...manifests.flatMap((manifest) => checkCapabilities(library, manifest, host)),
    ...(await checkIntegrations(library, manifests, host)),
  ];
}
