import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../src/config/workspace.js";
import { digestOf } from "../../src/transcripts/digest.js";
import { latestTranscript } from "../../src/transcripts/latest.js";
import { THOROUGH, thoroughTest } from "../support/depth.js";
import { claude } from "../support/hosts/claude.js";
import { appServerClient, asFlags, codex, standInProfile } from "../support/hosts/codex.js";
import { pi } from "../support/hosts/pi.js";
import { runHost } from "../support/hosts/run-host.js";
import { sandbox } from "../support/sandbox.js";
import { converse, TRANSCRIPT_HOSTS } from "../support/transcripts.js";

const FOLDER = "my app.v2/café";
const MOVED = {
  claude: "CLAUDE_CONFIG_DIR",
  codex: "CODEX_HOME",
  pi: "PI_CODING_AGENT_DIR",
  gemini: "GEMINI_CLI_HOME",
};

test.each(TRANSCRIPT_HOSTS.filter(({ id }) => THOROUGH || id !== "gemini"))(
  "$name: a conversation begun in a subfolder is found in a moved config folder, read and redacted",
  async (host) => {
    const rules = "Standing instructions.";
    const box = sandbox({
      project: {
        "AGENTS.md": rules,
        "CLAUDE.md": rules,
        [`${FOLDER}/.env`]: "DB_PASSWORD=plum-tree-41\nREGION=north\n",
      },
    });
    const env = { [MOVED[host.id]]: join(box.root, "moved") };
    await converse(host, box, {
      prompt: "Ship the release",
      steps: ["echo logging in with plum-tree-41", "cat .env", "echo no tag >&2; exit 3"],
      reply: "It needs a tag.",
      cwd: join(box.project, FOLDER),
      env,
    });

    const conversation = await latestTranscript(openWorkspace({ cwd: box.project, env: { ...box.env, ...env } }));
    const { text, note } = digestOf(conversation, 10_000);
    const { tool } = host.shell("");
    expect(conversation.host).toBe(host.id);
    expect(note).toContain("Hid 1 secret.");
    expect(text.split("\n").filter((line) => line.trim() && !line.startsWith("    "))).toEqual([
      "USER: Ship the release",
      `CALL ${tool}: echo logging in with [redacted]`,
      "  OUTPUT: logging in with [redacted]",
      `CALL ${tool}: cat .env`,
      "  OUTPUT: [redacted]",
      `CALL ${tool}: echo no tag >&2; exit 3`,
      expect.stringMatching(/^ {2}FAILED: (Exit code 3|no tag)$/),
      "AGENT: It needs a tag.",
      "[Hid 1 secret.]",
    ]);
    expect(text).not.toMatch(/plum|north|Standing/);
  },
);

const SKILL = "---\nname: ship\ndescription: Ships a release.\n---\nThe skill's own words.\n";
const latest = (box) => latestTranscript(openWorkspace(box.options));
const promptsOf = ({ steps }) => steps.flatMap(({ kind, text }) => (kind === "prompt" ? text : []));

thoroughTest.each([
  { ...claude, prompt: "/ship now" },
  { ...codex, prompt: "$ship now" },
  { ...pi, prompt: "/skill:ship now" },
])(
  "$name: a skill that the person calls is named, and neither its text nor kitbag's hints are kept",
  async ({ prompt, ...host }) => {
    const box = sandbox({ project: { ".claude/skills/ship/SKILL.md": SKILL, ".agents/skills/ship/SKILL.md": SKILL } });
    expect((await box.kitbag("prepare", host.id, "--trust")).status).toBe(0);
    await converse(host, box, { prompt });
    expect(digestOf(await latest(box), 5000).text).toBe(`USER: ${prompt}\nSKILL LOADED: ship\nAGENT: Done.\n`);
  },
);

thoroughTest(
  "Claude Code: a conversation reaches back past a compaction, and holds nothing of a delegate's",
  async () => {
    const box = sandbox();
    const delegate = { tool: "Agent", input: { description: "Look", prompt: "Look around" } };
    await converse(claude, box, { prompt: "First", steps: [delegate] });
    for (const prompt of ["/compact", "Second"]) await converse(claude, box, { prompt, args: ["--continue"] });
    expect(promptsOf(await latest(box))).toEqual(["First", "/compact", "Second"]);
  },
);

thoroughTest("Codex: a rewound conversation keeps its start, and loses the turn that was taken back", async () => {
  const { home, project, options } = sandbox();
  async function talk({ stdin, stdout }) {
    const { call, say } = await appServerClient({ stdin, stdout });
    const threadId = (await call("thread/start", { cwd: project })).thread.id;
    await say(threadId, "First");
    await call("thread/revert", { threadId, beforeTurnId: await say(threadId, "Rewound") });
    await say(threadId, "Second");
    stdin.end();
  }
  await runHost("codex", { home, project }, (url) => ({
    args: ["app-server", ...asFlags(standInProfile(url))],
    env: { MOCK_KEY: "dummy" },
    talk,
  }));
  expect(promptsOf(await latest({ options }))).toEqual(["First", "Second"]);
});
