import { CODEX_TOOLS, GEMINI_TOOLS, OPENCODE_TOOLS } from "../runtime/hooks/host-tools.js";
import { listedNames } from "../runtime/hooks/matcher.js";
import { PI_TOOLS } from "../runtime/hooks/pi-dialect.js";
import type { Tools } from "../runtime/hooks/tools.js";

/** A list of tools with Claude Code's name in place of any other host's. Other matchers stay as they are. */
export function withClaudeNames(matcher: string): string {
  const known = [PI_TOOLS, CODEX_TOOLS, GEMINI_TOOLS, OPENCODE_TOOLS].flatMap((tools) => Object.entries(tools));
  const names = listedNames(matcher) ?? [];
  const translated = names.flatMap((name) => known.find(([own]) => own === name)?.[1].as ?? name);
  return translated.join() === names.join() ? matcher : [...new Set(translated)].join("|");
}

/** The host's tools that a list of names can match. Undefined for a regular expression, which may match any. */
export function hostToolsFor(matcher: string | undefined, tools: Tools): string[] | undefined {
  const found = listedNames(matcher ?? "")?.flatMap((name) => {
    const own = Object.entries(tools).flatMap(([ownName, { as }]) => (as.includes(name) ? [ownName] : []));
    // Claude Code's own tools start with a capital. Any other may be an MCP server's or an extension's.
    return own.length > 0 || /^[A-Z]/.test(name) ? own : [name];
  });
  return found && [...new Set(found)];
}

/** A matcher for the host's settings. It only saves starting the runner, which matches again, exactly. */
export function hostMatcher(names: string[]): string {
  // Hosts spell an MCP tool's name in their own ways, but all start it alike.
  const patterns = new Set(names.map((name) => (name.startsWith("mcp__") ? "mcp_.*" : name)));
  return `^(${[...patterns].join("|")})$`;
}
