import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { listFilesBelow } from "../../src/base/files.js";
import { THOROUGH, thoroughTest } from "../support/depth.js";
import { requestText, runClaude } from "../support/hosts.js";
import { CHECKOUT, run, sandbox } from "../support/sandbox.js";
import { readTree, writeTree } from "../support/tree.js";

const SCRIPT_NOTE = `
kitbag runs this skill's Markdown scripts. Run only the one that the instructions call for, with any arguments after \`--\`:
- \`kitbag script @kit/release-notes draft\`

If it refuses, or kitbag is not installed, tell the user why.
`;

const LINES = ["README.md", "docs/install.md"].flatMap((page) =>
  readFileSync(join(CHECKOUT, page), "utf8").split("\n"),
);
const documented = (pattern) => LINES.find((line) => pattern.test(line));

const CONSUMER = `import { openLibrary, type SkillMatch, UserError } from "kitbag";
const library = await openLibrary();
const matches: SkillMatch[] = await library.match("flaky", { limit: 1 });
const refusal: unknown = await library.load("absent").catch((error: unknown) => error);
export const result: string[] = [...matches.map(({ id }) => id), refusal instanceof UserError ? refusal.code : ""];
// @ts-expect-error Proves that the types are more than \`any\`.
export const wrong = () => library.match("flaky", { phase: "later" });
`;

/** A repository of the checkout as it stands, with nothing installed or built. */
function freshClone(box) {
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: CHECKOUT,
    encoding: "utf8",
  });
  const files = listed.split("\0").filter((file) => file && existsSync(join(CHECKOUT, file)));
  for (const file of files) cpSync(join(CHECKOUT, file), join(box.root, "clone", file));
  return box.repository("clone", {}).path;
}

// Each of these would wait for the registry.
const QUIET_NPM = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };

/** npm keeps the machine's registry settings and cache, but installs into the sandbox. */
async function shell(box, cwd, command) {
  const fromOuterNpm = /^npm_(package_|lifecycle_|command|config_(local_|global_)?prefix)/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !fromOuterNpm.test(name)));
  const PATH = env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter);
  const prefix = { npm_config_prefix: join(box.root, "npm"), ...QUIET_NPM };
  const result = await run("sh", ["-c", command], { cwd, env: { ...env, PATH, ...prefix } });
  expect(result.status, result.stderr).toBe(0);
  return result;
}

const INSTALLS = [
  ["npm pack", /^npm install --global .*npm pack/],
  ["a git URL", /^npm install --global .*git\+file/],
];

test.each(THOROUGH ? INSTALLS : INSTALLS.slice(0, 1))(
  "installed from %s by the documented command, kitbag runs the main job",
  async (_, pattern) => {
    const box = sandbox();
    await shell(box, freshClone(box), documented(pattern));
    // Nothing that was installed may lean on the clone.
    await shell(box, box.root, "rm -rf clone");
    symlinkSync(join(box.root, "npm/bin/kitbag"), join(box.bin, "kitbag"));
    // Its node_modules holds only the optional browser tools.
    const installed = join(box.root, "npm/lib/node_modules/kitbag");
    const own = listFilesBelow(installed).filter(({ path }) => !path.startsWith("node_modules/"));
    const inBlocks = ({ path }) => Math.ceil(statSync(join(installed, path)).size / 4096) * 4096;
    expect(own.reduce((bytes, file) => bytes + inBlocks(file), 0)).toBeLessThan(15e6);

    const kit = box.repository("kit", readTree(join(CHECKOUT, "examples")));
    const add = documented(/^kitbag add /).replace(/https:\S+/, kit.url);
    const job = await run("sh", ["-c", `${add} --yes && kitbag load kitbag-guide`], box.options);
    expect(job).toMatchObject({ status: 0, stdout: expect.stringContaining("# Skill kitbag-guide@1 (builtin") });
    const { "skills.json": _index, ...skills } = readTree(join(kit.path, "skills"));
    skills["release-notes/SKILL.md"] += SCRIPT_NOTE;
    for (const folder of [".claude/skills", ".agents/skills"]) {
      expect(readTree(join(box.project, folder))).toMatchObject(skills);
    }
    const { requests } = await runClaude({ home: box.home, project: box.project, prompt: "hello" });
    expect(requestText(requests[0])).toContain("Use when writing release notes");

    // A program with none of kitbag's development tools, not even Node's types, compiles against the library and runs.
    writeTree(box.project, {
      "node_modules/kitbag": { link: installed },
      "use.mts": CONSUMER,
    });
    const tsc = [
      join(CHECKOUT, "node_modules/typescript/bin/tsc"),
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "use.mts",
    ];
    expect(await run("node", tsc, box.options)).toMatchObject({ status: 0, stdout: "" });
    const used = await run(
      "node",
      ["-e", 'import("./use.mjs").then(({ result }) => console.log(...result))'],
      box.options,
    );
    expect(used.stdout).toBe("flaky-test SKILL_NOT_FOUND\n");
  },
);

const DEMO =
  /\.agents\/skills: .*run-tests.*opencode\.json.*Bearer \{env:LARDER_LOGS_TOKEN\}.*confirm that CI passes.*holds: nothing/s;

test("the demonstration shows the main job", async () => {
  expect((await shell(sandbox(), CHECKOUT, "node scripts/demo.mjs")).stdout).toMatch(DEMO);
});

thoroughTest("in a fresh clone, npm start sets itself up, shows the main job and leaves no trace", async () => {
  const box = sandbox();
  const clone = freshClone(box);
  expect((await shell(box, clone, "npm start")).stdout).toMatch(DEMO);
  expect(box.git(clone, "status", "--porcelain")).toBe("");
});
