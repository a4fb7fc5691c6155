import { claude } from "./claude/host.js";
import type { Host } from "./host.js";
import { pi } from "./pi/host.js";

/** The arguments that add text to a host's system prompt; none for a host that has no flag for it. */
export function systemPromptArguments(host: Host, text: string): string[] {
  return [claude, pi].includes(host) ? ["--append-system-prompt", text] : [];
}
