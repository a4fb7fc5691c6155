import type { Settings } from "../config/settings.js";
import type { Host } from "../hosts/host.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../hosts/terminal-agent.js";
import type { Capability } from "../skill/manifest.js";
import type { CapabilityStatus } from "./types.js";

type PolicyKey = Extract<keyof Settings, `policy.${string}`>;

const NARROWED_BY: Record<Capability, PolicyKey[]> = {
  "shell.exec": ["policy.shell"],
  "repo.read": [],
  "repo.write": ["policy.repoWrite"],
  "git.worktree": ["policy.shell", "policy.repoWrite"],
  "agent.spawn": [],
  "test.run": ["policy.shell"],
  "artifact.render": ["policy.repoWrite"],
  "browser.open": ["policy.shell"],
  "network.access": ["policy.network"],
};

/** What the host can do, narrowed by policy. Policy never widens it. */
export function capabilityStatus(id: Capability, host: Host | undefined, settings: Settings): CapabilityStatus {
  const status = (host?.capabilities ?? TERMINAL_AGENT_CAPABILITIES)[id] ?? "unsupported";
  if (status === "unsupported") return { id, status, reason: `${host?.name} cannot do it` };
  const denied = NARROWED_BY[id].find((key) => settings[key] === "deny");
  if (denied) return { id, status: "unsupported", reason: `${denied} is "deny"` };
  const asked = NARROWED_BY[id].find((key) => settings[key] === "ask");
  return asked ? { id, status: "operator-controlled", reason: `${asked} is "ask"` } : { id, status };
}
