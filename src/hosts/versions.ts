/** How to ask a host for its version, and which one kitbag is known to work with. */
export interface HostVersion {
  /** Its npm package, where it has one. */
  package?: string;
  /** The version that the tests run. Absent for a host that they do not. */
  tested?: string;
  /** The oldest Node that it starts on, where that is newer than kitbag's. */
  leastNode?: string;
  /** Codex, Gemini CLI and OpenCode write in the home folder even for these, so give them a scratch one. */
  args: string[];
  /** Keeps that call off the network and out of the user's folders. A variable that is undefined is to be unset. */
  env: Record<string, string | undefined>;
}

const args = ["--version"];

/** By host id. */
export const HOST_VERSIONS: Readonly<Record<string, HostVersion>> = {
  claude: {
    package: "@anthropic-ai/claude-code",
    tested: "2.1.358",
    args,
    env: { CLAUDE_CONFIG_DIR: undefined, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" },
  },
  codex: { package: "@openai/codex", tested: "0.177.3", args, env: { CODEX_HOME: undefined } },
  pi: {
    package: "@earendil-works/pi-coding-agent",
    tested: "1.10.0",
    leastNode: "22.19",
    args,
    env: { PI_CODING_AGENT_DIR: undefined, PI_OFFLINE: "1", PI_TELEMETRY: "0" },
  },
  gemini: { package: "@google/gemini-cli", tested: "0.72.0", args, env: { GEMINI_CLI_HOME: undefined } },
  opencode: {
    package: "opencode-ai",
    tested: "1.19.5",
    args,
    env: { OPENCODE_CONFIG_DIR: undefined, OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1" },
  },
  cursor: { args, env: {} },
  copilot: { package: "@github/copilot", args, env: { COPILOT_HOME: undefined } },
};

/** The version in what a host printed, as in `2.1.358 (Claude Code)` and `codex-cli 0.177.3`. */
export function versionIn(output: string): string | undefined {
  return /(?<![\d.])\d{1,9}\.\d{1,9}\.\d{1,9}/.exec(output)?.[0];
}

/** Negative when `a` is the older. A missing part counts as 0. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [a, b].map((version) => version.split(".").map(Number));
  return [0, 1, 2].map((part) => (left?.[part] ?? 0) - (right?.[part] ?? 0)).find(Boolean) ?? 0;
}
