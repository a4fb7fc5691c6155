import { join } from "node:path";
import { expect, test } from "vitest";
import { digestOf } from "../../../src/transcripts/digest.js";
import { readTranscript } from "../../../src/transcripts/read.js";
import { tempTree } from "../../support/tree.js";
import { claudeLine, codexItem, codexSays, jsonl, piCalls, piLine } from "./lines.js";

const read = (content, others = {}) =>
  readTranscript(join(tempTree({ saved: content, ...others }), "saved"), { env: {}, folders: { home: "/home/ann" } });
const digest = async (...files) => digestOf(await read(...files), 100_000).text;

test("Claude Code: the live branch is followed through a compaction and through calls made at once", async () => {
  const call = (id) => [{ type: "tool_use", id, name: "Bash", input: { command: `run ${id}` } }];
  const result = (id, content, is_error) => [{ type: "tool_result", tool_use_id: id, content, is_error }];
  const text = await digest(
    jsonl(
      { type: "queue-operation", content: "Start" },
      claudeLine("1", null, "user", "<system-reminder>Injected</system-reminder>\nStart"),
      claudeLine("2", "1", "assistant", [{ type: "thinking", thinking: "Hmm" }, ...call("a")], {
        message: { id: "m" },
      }),
      claudeLine("3", "2", "assistant", call("b"), { message: { id: "m" } }),
      claudeLine("4", "3", "user", result("b", "broke", true)),
      claudeLine("5", "2", "user", result("a", [{ type: "image" }, { type: "text", text: "fine" }])),
      claudeLine("6", "5", "user", "Rewound"),
      claudeLine("7", "6", "assistant", "Rewound too"),
      { parentUuid: null, logicalParentUuid: "5", uuid: "8", type: "system" },
      claudeLine("9", "8", "user", "Summary", { isCompactSummary: true }),
      claudeLine("10", "9", "user", "<command-name>/ship</command-name>\n<command-args>now</command-args>"),
      claudeLine("11", "10", "user", "Base directory for this skill: /s/ship\n\nBody", { isMeta: true }),
      { parentUuid: "11", uuid: "12", attachment: { type: "hook_additional_context", content: ["Hint"] } },
      { parentUuid: "12", uuid: "13", attachment: { type: "queued_command", prompt: "No, tag first" } },
      claudeLine("14", null, "user", "A delegate's task", { isSidechain: true }),
    ),
  );
  expect(text).toBe(
    "USER: Start\nCALL Bash: run a\n  OUTPUT: fine\nCALL Bash: run b\n  FAILED: broke\n" +
      "USER: /ship now\nSKILL LOADED: ship\nUSER: No, tag first\n",
  );
});

test("Codex: injected messages and turns that were rolled back are dropped, and a script's failure is seen", async () => {
  const output = [
    "Script completed\nWall time 0.1 seconds\nOutput:\n",
    '{"chunk_id":"9","exit_code":3,"output":"bad\\n"}',
  ];
  const text = await digest(
    jsonl(
      { type: "session_meta", payload: { cwd: "/p" } },
      codexSays("developer", "Hint"),
      codexSays("user", "<environment_context>\n</environment_context>"),
      codexSays("user", "Use $ship"),
      codexSays("user", "<skill>\n<name>ship</name>\nBody</skill>"),
      codexItem({ type: "reasoning", summary: [{ text: "Hmm" }] }),
      codexItem({ type: "custom_tool_call", call_id: "c", name: "exec", input: "text(run())" }),
      codexItem({ type: "custom_tool_call_output", call_id: "c", output: output.map((text) => ({ text })) }),
      codexSays("user", "Rewound"),
      codexSays("assistant", "Rewound too"),
      { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } },
    ),
  );
  expect(text).toBe("USER: Use $ship\nSKILL LOADED: ship\nCALL exec: text(run())\n  FAILED: Exit code 3\n    bad\n");
});

test("Codex: a rewound session starts in the file that it points into, or says that this is gone", async () => {
  const kept = jsonl({ type: "session_meta", payload: {} }, codexSays("user", "Café"));
  const history_base = { thread_id: "old", end_byte_offset: Buffer.byteLength(kept) };
  const later = jsonl({ type: "session_meta", payload: { history_base } }, codexSays("user", "After"));
  const old = kept + jsonl(codexSays("user", "Rewound"));
  expect(await digest(later, { "rollout-old.jsonl": old })).toBe("USER: Café\nUSER: After\n");
  expect(await digest(later)).toBe("USER: After\n[Its start is in a file that was not found.]\n");
});

test("Pi: the live branch, without a skill's text, a hook's words or a command kept from the model", async () => {
  const blocks = ["out", "Hook's words"].map((text) => ({ type: "text", text }));
  const text = await digest(
    jsonl(
      { type: "session", cwd: "/p" },
      piLine("1", null, "user", '<skill name="ship" location="/s">\nBody\n</skill>\n\nnow'),
      piLine("2", "1", "user", "Rewound"),
      { type: "custom_message", id: "3", parentId: "1", content: "Hint" },
      piLine("4", "3", "assistant", [{ type: "toolCall", id: "c", name: "bash", arguments: { command: "ls" } }]),
      piLine("5", "4", "toolResult", blocks, { toolCallId: "c", toolName: "bash" }),
      piLine("6", "5", "bashExecution", undefined, { command: "private", excludeFromContext: true }),
      piLine("7", "6", "bashExecution", undefined, { command: "make" }),
    ),
  );
  expect(text).toBe("USER: /skill:ship now\nSKILL LOADED: ship\nCALL bash: ls\n  OUTPUT: out\nUSER: ! make\n");
});

test("Gemini CLI: a message is read as last written, and a rewind takes back what followed", async () => {
  const text = await digest(
    jsonl(
      { sessionId: "s", projectHash: "h" },
      { id: "1", type: "user", content: [{ text: "Start" }, { text: "<hook_context>Hint</hook_context>" }] },
      { id: "2", type: "gemini", content: "Draft" },
      { id: "2", type: "gemini", content: "Final" },
      { id: "3", type: "user", content: "Rewound" },
      { $rewindTo: "3" },
      { id: "4", type: "user", content: "After" },
    ),
  );
  expect(text).toBe("USER: Start\nAGENT: Final\nUSER: After\n");
});

test("a byte-order mark, CRLF, unknown entries and a half-written last line lose nothing else", async () => {
  const clean = piCalls(["ls", "a"]);
  const odd = jsonl({ type: "future", id: "x" }, { type: "message", id: "y", message: { role: "user", content: 7 } });
  const saved = `\uFEFF${clean}\n${odd}`.replaceAll("\n", "\r\n");
  expect(await digest(`${saved}{"type":"mess`)).toBe(`${await digest(clean)}[Skipped 1 unreadable line.]\n`);
});

test("skills that were loaded by a command or read from their file are named, without their text", async () => {
  const conversation = await read(
    piCalls(
      ["kitbag load tdd", "Body"],
      [["read", { path: "/s/ship/SKILL.md" }], "Body"],
      ["sed -n 1,90p .agents/skills/lint/SKILL.md", "Body"],
      [["mcp__kitbag__skill_load", { id: "review" }], "Body"],
      ["kitbag load absent", "No such skill", true],
    ),
  );
  const skills = conversation.steps.filter(({ kind }) => kind === "skill");
  expect(skills.map(({ name }) => name)).toEqual(["tdd", "ship", "lint", "review"]);
  expect(digestOf(conversation, 5000).text).not.toContain("Body");
});

test.each([
  ["cat .env.local", "HOST=inner\nSEED=k3x9q2m7z1"],
  ["grep -i seed config/prod.env", "SEED=k3x9q2m7z1"],
  [["read", { path: "/home/ann/.aws/credentials" }], "1\t[inner]\n2\tseed = k3x9q2m7z1"],
  ["tail -n 1 ~/.ssh/id_ed25519", "k3x9q2m7z1"],
  ["cat ~/.pgpass", "inner:5432:app:ann:k3x9q2m7z1"],
  ["gh auth token", "k3x9q2m7z1"],
  [["write", { path: ".env", content: "HOST=inner\nSEED=k3x9q2m7z1" }], "Written"],
])("the credential that %j handles is hidden, there and elsewhere", async (call, output) => {
  const text = await digest(piCalls(["use k3x9q2m7z1", ""], [call, output]));
  expect(text).toContain("CALL bash: use [redacted]\n");
  expect(text).not.toMatch(/inner|k3x9/);
});

test.each([
  ["cat .env.example", "PORT=1"],
  ["cat ~/.ssh/id_rsa.pub", "ssh-rsa"],
  ["source .env && npm test", "3 passed"],
  ["grep -rn process.env src", "a.ts"],
  ["cat .env", "cat: .env: No such file or directory"],
])("the output of `%s` stays", async (command, output) => {
  expect(await digest(piCalls([command, output]))).toContain(`OUTPUT: ${output}\n`);
});

test("a secret in the part of a huge output that is let go is still hidden elsewhere", async () => {
  const filler = "some words\n".repeat(10_000);
  const text = await digest(piCalls(["use tulip99", ""], ["dump", `${filler}password=tulip99\n${filler}`]));
  expect(text).toContain("use [redacted]");
  expect(text).toContain("[Shortened 1 step, outputs first. Hid 1 secret.]");
});

test("Markdown is read as text, though it quotes a host's line, and a key with a blank line in it is hidden whole", async () => {
  const key = `-----BEGIN RSA PRIVATE ${"KEY"}-----\n${"Header: 1\n".repeat(120)}\nbody\n-----END RSA PRIVATE KEY-----`;
  const quoted = JSON.stringify({ type: "session", cwd: "/p" });
  const conversation = await read(`\uFEFF# Notes\r\n${quoted}\r\n${key}\nEnd`);
  expect(conversation.host).toBeUndefined();
  expect(conversation.steps).toEqual([{ kind: "text", text: `# Notes\n${quoted}\n[redacted]\nEnd` }]);
});

test.each([
  ["other JSON", '{\n  "messages": []\n}', "TRANSCRIPT_UNKNOWN", /JSON, but not/],
  ["other JSON lines", '{"level":1}\n', "TRANSCRIPT_UNKNOWN", /JSON, but not/],
  ["a web page", "<!DOCTYPE html>\n", "TRANSCRIPT_UNKNOWN", /web page/],
  ["UTF-16", Buffer.from("\uFEFFhello", "utf16le"), "TRANSCRIPT_UNKNOWN", /not UTF-8/],
  ["Latin-1", Buffer.from("café au lait", "latin1"), "NOT_UTF8", /not UTF-8/],
  ["an empty file", "\n", "TRANSCRIPT_EMPTY", /no conversation/],
  ["a session with no message", jsonl({ type: "session", cwd: "/p" }), "TRANSCRIPT_EMPTY", /no conversation/],
])("%s is refused with its cause", async (_, content, code, message) => {
  await expect(read(content)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test("a missing file and a folder are refused", async () => {
  const folder = tempTree({});
  for (const path of [folder, join(folder, "absent")])
    await expect(readTranscript(path, {})).rejects.toMatchObject({ code: "TRANSCRIPT_MISSING", path });
});
