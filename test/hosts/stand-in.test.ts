import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { thoroughTest } from "../support/depth.js";
import { callOnce, requestText, runClaude, runCodex, say } from "../support/hosts.js";
import { executable, tempTree } from "../support/tree.js";

function workspace(files = {}) {
  const root = tempTree({ "home/": "", "project/": "", ...files });
  const [home, project] = [join(root, "home"), join(root, "project")];
  execFileSync("git", ["init", "--quiet", project], { env: { HOME: home, PATH: process.env.PATH } });
  return { home, project, path: [join(root, "bin")], prompt: "hello" };
}

describe.each([
  {
    host: "Claude Code",
    run: runClaude,
    protocol: "anthropic-messages",
    shell: (command) => ({ script: callOnce("Bash", { command }), args: ["--allowedTools", "Bash"] }),
  },
  {
    host: "Codex",
    run: runCodex,
    protocol: "openai-responses",
    shell: (cmd) => ({ script: callOnce("exec_command", { cmd }) }),
  },
])("$host", ({ run, protocol, shell }) => {
  // Every other test of a host relies on these two.
  thoroughTest("sends the prompt and prints the scripted reply", async () => {
    const prompt = 'Say "one"\nand then two';
    const { requests, stdout } = await run({ ...workspace(), prompt, script: say("One, two.") });
    expect(requests.map((request) => request.protocol)).toEqual([protocol]);
    expect(requestText(requests[0])).toContain(prompt);
    expect(stdout).toBe("One, two.\n");
  });

  thoroughTest("runs a scripted shell call and sends its output in the next request", async () => {
    const options = workspace({ "bin/greet": executable('#!/bin/sh\necho "greetings, $1"\n') });
    const { requests, stdout } = await run({ ...options, ...shell("greet world") });
    expect(requests.map((request) => requestText(request).includes("greetings, world"))).toEqual([false, true]);
    expect(stdout).toBe("Done.\n");
  });

  test("a failed run throws with the host's output", async () => {
    await expect(run({ ...workspace(), args: ["--no-such-option"] })).rejects.toThrow(/exit code.*--no-such-option/s);
  });

  test("a script's error reaches the test", async () => {
    const error = new Error("no line for this request");
    await expect(run({ ...workspace(), script: () => Promise.reject(error) })).rejects.toBe(error);
  });
});

test("Codex keeps the user's config, and trusts the project only in a run that asks for it", async () => {
  const userConfig = '# Mine\ndeveloper_instructions = "From the user config."\n';
  const options = workspace({
    "home/.codex/config.toml": userConfig,
    "project/.codex/config.toml": 'developer_instructions = "From the project config."\n',
  });
  const trusted = await runCodex({ ...options, trustProject: true });
  const untrusted = await runCodex({ ...options, trustProject: false });
  expect(requestText(trusted.requests[0])).toContain("From the project config.");
  expect(requestText(untrusted.requests[0])).toContain("From the user config.");
  expect(readFileSync(join(options.home, ".codex/config.toml"), "utf8")).toBe(userConfig);
});
