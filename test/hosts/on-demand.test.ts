// No run here has a flag that bypasses permissions: each host has only the trust that a user's answers leave on disk.

import { appendFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { sweeps } from "../support/depth.js";
import { HOST_DRIVERS, inTurn, listCodexHooks, requestText } from "../support/hosts.js";
import { CLI, sandbox } from "../support/sandbox.js";
import { readTree, skill, writeTree } from "../support/tree.js";

const MOST_BYTES_ADDED = 10 * 1024;

const VERBS = "audit build clean deploy export format index migrate profile review".split(" ");
const THINGS = `invoices kernels ledgers maps notebooks orders parsers queues recipes schemas sensors shaders sitemaps
  spreadsheets subtitles surveys templates tickets tiles timetables tokens translations tunnels vaults vectors videos
  volumes wallets webhooks widgets`.split(/\s+/);

/** Half in each of the two folders that hosts list by themselves. */
const LIBRARY = Object.fromEntries(
  VERBS.flatMap((verb) => THINGS.map((thing) => [verb, thing])).map(([verb, thing], index) => [
    `${index % 2 ? ".claude" : ".agents"}/skills/${verb}-${thing}/SKILL.md`,
    skill(`${verb}-${thing}`, {
      description: `Use when asked to ${verb} ${thing}. It gives the steps in order, the checks between them, what to do when one of them fails, and how to report the outcome to the person who asked for the work.`,
      body: `Teal steps for ${thing}.`,
    }),
  ]),
);
// Last by id, so that neither the listing nor the index has room for it.
const TASK = { prompt: "Please review the webhooks for me", id: "review-webhooks", body: "Teal steps for webhooks." };

const addToCodexConfig = ({ home }, settings) => {
  writeTree(home, { ".codex/": "" });
  appendFileSync(join(home, ".codex/config.toml"), `\n${stringify(settings)}\n`);
};
const inHome = (file, answer) => (box) => writeTree(box.home, { [file]: JSON.stringify(answer(box.project)) });

const USERS = {
  claude: {
    trustFolder: inHome(".claude.json", (project) => ({ projects: { [project]: { hasTrustDialogAccepted: true } } })),
    gateway: "/kitbag",
  },
  codex: {
    trustFolder: (box) => addToCodexConfig(box, { projects: { [box.project]: { trust_level: "trusted" } } }),
    async trustHooks(box) {
      const states = (await listCodexHooks(box)).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
      addToCodexConfig(box, { hooks: { state: Object.fromEntries(states) } });
    },
    args: ["--sandbox", "read-only"],
    gateway: "$kitbag",
  },
  pi: { trustFolder: inHome(".pi/agent/trust.json", (project) => ({ [project]: true })), gateway: "/skill:kitbag" },
  gemini: {
    trustFolder: inHome(".gemini/trustedFolders.json", (project) => ({ [project]: "TRUST_FOLDER" })),
    load: (host, id) => host.mcpCall("kitbag", "skill_load", { id }),
  },
  opencode: { gatewayArgs: ["--command", "kitbag"] },
};

describe.each(HOST_DRIVERS)("$name", (host) => {
  const user = USERS[host.id];
  const load = user.load ?? ((_, id) => host.shell(`kitbag load ${id}`));

  function setUp(home) {
    const box = sandbox({ home });
    symlinkSync(CLI, join(box.bin, "kitbag"));
    user.trustFolder?.(box);
    const start = (options) =>
      host.run({
        home: box.home,
        project: box.project,
        path: [box.bin],
        prompt: TASK.prompt,
        args: user.args,
        ...options,
      });
    const succeed = async (...args) => expect(await box.kitbag(...args)).toMatchObject({ status: 0 });
    return { box, start, succeed };
  }

  test("finds and loads one of 300 stowed skills for under 10 KiB, in a project and from the user's folders", async () => {
    const { box, start, succeed } = setUp(LIBRARY);
    const userFolders = () => [".claude/skills", ".agents/skills"].map((folder) => readTree(join(box.home, folder)));
    const before = userFolders();
    await succeed("stow", "--yes");
    const bytesOf = ({ body }) => Buffer.byteLength(JSON.stringify(body));
    const [unprepared] = (await start()).requests;
    expect(requestText(unprepared)).not.toContain("It gives the steps in order");
    const bare = bytesOf(unprepared);

    for (const scope of sweeps(host) ? [[], ["--global"]] : [["--global"]]) {
      await succeed("prepare", host.id, "--yes", ...scope);
      await user.trustHooks?.({ home: box.home, project: box.project });
      const { requests } = await start({ script: inTurn(load(host, TASK.id)) });
      const [first, next] = requests.map(requestText);
      expect(bytesOf(requests[0]) - bare).toBeLessThanOrEqual(MOST_BYTES_ADDED);
      expect(first).toContain(TASK.id);
      expect(first).not.toContain(TASK.body);
      expect(next).toContain(TASK.body);
      await succeed("clean", ...scope);
    }
    await succeed("stow", "--undo");
    expect(userFolders()).toEqual(before);
  }, 240_000);

  test.runIf(sweeps(host))(
    "gives the person's text to the gateway as text, and a teammate without kitbag no error",
    async () => {
      const { box, start, succeed } = setUp({});
      await succeed("prepare", host.id, "--yes");
      await user.trustHooks?.({ home: box.home, project: box.project });
      const text = "hidden-one $(touch ran); it's due";
      const { requests, stderr } = await start({
        path: [],
        prompt: user.gateway ? `${user.gateway} ${text}` : text,
        args: user.gatewayArgs,
      });
      const first = requestText(requests[0]);
      expect(first).toContain(text);
      // Without a terminal, Gemini CLI activates no skill.
      expect(first).toContain(user.gateway || user.gatewayArgs ? "Never put it into a command." : "skill_match");
      expect(first).toContain("README");
      expect(stderr).not.toMatch(/error|fail|issues/i);
      expect(Object.keys(readTree(box.project))).not.toContain("ran");
    },
  );
});
