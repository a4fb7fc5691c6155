import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { startStandIn } from "../../src/probe/stand-in.js";
import { writeTree } from "./tree.js";

export const PINNED_BIN = fileURLToPath(new URL("../hosts/pinned/node_modules/.bin", import.meta.url));

// Below the test timeout, so that a stuck host is ended and its output shown.
const HOST_TIMEOUT_MS = 90_000;

const stringsIn = (value) => {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
};

/** Every string value in a request's body, one after another, free of JSON escaping. */
export const requestText = (request) => stringsIn(request.body).join("\n");

/** A script that always answers with text. */
export const say =
  (text = "Done.") =>
  () => ({ text });

/** A script that makes one tool call and then answers with text. It keeps count, so make one for each run. */
export function callOnce(tool, input, { namespace, text = "Done." } = {}) {
  const calls = [{ tool, input, namespace }];
  return () => calls.shift() ?? { text };
}

/** To run a command: `script: callOnce("Bash", { command }), args: ["--allowedTools", "Bash"]`. */
export function runClaude({ prompt, args = [], ...options }) {
  return runHost("claude", options, (url) => ({
    // The prompt comes first, or an option that takes a list would swallow it.
    args: ["-p", prompt, "--model", "claude-opus-5-6", ...args],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }));
}

/** To run a command: `script: callOnce("exec_command", { cmd })`. `trustProject` holds for this run only. */
export function runCodex({ prompt, trustProject = false, args = [], ...options }) {
  return runHost("codex", options, (url) => {
    // A profile is layered over the user's config.toml, which so stays as the test left it.
    writeTree(options.home, {
      ".codex/stand-in.config.toml": codexProfile(url, trustProject ? realpathSync(options.project) : undefined),
    });
    return {
      args: ["exec", prompt, "--profile", "stand-in", "--skip-git-repo-check", ...args],
      env: { MOCK_KEY: "dummy" },
    };
  });
}

function codexProfile(url, trustedProject) {
  return `model = "gpt-5.5"
model_provider = "stand-in"
check_for_update_on_startup = false
# A login shell reads /etc/profile, which on Debian replaces PATH.
allow_login_shell = false

[analytics]
enabled = false

[features]
# Otherwise Codex tries to fetch its plugin catalogue on every start.
plugins = false

[model_providers.stand-in]
name = "stand-in"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

${trustedProject ? `[projects.${JSON.stringify(trustedProject)}]\ntrust_level = "trusted"\n` : ""}`;
}

/** `home` should be a folder inside a temporary tree, because TMPDIR is made beside it. */
async function runHost(name, { home, project, script = say(), path = [] }, launch) {
  // Codex warns when TMPDIR is above HOME.
  const TMPDIR = `${home}-tmp`;
  for (const dir of [home, TMPDIR]) mkdirSync(dir, { recursive: true });
  const PATH = [path, dirname(process.execPath), "/usr/bin", "/bin"].flat().join(delimiter);

  const standIn = await startStandIn(script);
  try {
    const { args, env } = launch(standIn.url);
    const child = spawn(join(PINNED_BIN, name), args, {
      cwd: project,
      env: { HOME: home, PATH, TMPDIR, ...env },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: HOST_TIMEOUT_MS,
    });
    const [stdout, stderr, [code, signal]] = await Promise.all([
      readText(child.stdout),
      readText(child.stderr),
      once(child, "close"),
    ]);
    if (code !== 0) throw new Error(`${name} ended with ${signal ?? `exit code ${code}`}\n${stdout}\n${stderr}`);
    return { requests: standIn.requests, stdout, stderr };
  } finally {
    // When the script threw, its error replaces the host's, which is only the symptom.
    await standIn.close();
  }
}
