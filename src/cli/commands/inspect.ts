import { openLibrary } from "../../disclosure/open-library.js";
import type { CapabilityOptions, CapabilityReport } from "../../disclosure/types.js";
import { frontendCapabilities } from "../../frontend/capabilities.js";
import type { Handler } from "../command.js";
import { fatalInterruption } from "../interruption.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";

interface CapabilityFlags {
  host?: string;
  probe?: boolean;
  timeout?: number;
}

function optionsOf({ host, probe, timeout }: CapabilityFlags): CapabilityOptions {
  return { host, probe, signal: probe ? fatalInterruption() : undefined, timeoutSeconds: timeout };
}

function describeCapabilities(report: CapabilityReport): Line[] {
  const rows = (statuses: { id: string; status: string; reason?: string }[]): string[][] =>
    statuses.map(({ id, status, reason = "" }) => [id, status, reason]);
  return [
    `Host: ${report.host ?? "any (name one with --host)"}`,
    "",
    ...table(["CAPABILITY", "STATUS", "WHY"], rows(report.capabilities)),
    "",
    ...table(["INTEGRATION", "STATUS", "WHY"], rows(report.integrations)),
  ];
}

export const capabilities: Handler<CapabilityFlags> = async ({ workspace, flags }) => {
  const library = await openLibrary(workspace);
  const options = optionsOf(flags);
  const json = await library.capabilities(options);
  return { json, text: describeCapabilities(json), failed: options.signal?.aborted };
};

export const ofFrontend: Handler<CapabilityFlags> = async ({ workspace, flags }) => {
  const options = optionsOf(flags);
  const json = await frontendCapabilities({ ...workspace, ...options });
  const rows = json.skills.map(({ qualifiedId, version, hash, trusted, disabled, source }) => [
    qualifiedId,
    String(version),
    hash.slice(0, 12),
    disabled ? "disabled" : trusted ? "trusted" : "untrusted",
    source,
  ]);
  const skills = table(["SKILL", "VERSION", "HASH", "STATUS", "SOURCE"], rows);
  return { json, text: [...describeCapabilities(json), "", ...skills], failed: options.signal?.aborted };
};
