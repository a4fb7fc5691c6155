import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasErrors } from "../../src/base/diagnostics.js";
import { clean } from "../../src/prepare/clean.js";
import { prepare } from "../../src/prepare/prepare.js";
import { STRIDE, THOROUGH } from "../support/depth.js";
import { canMount, unshare } from "../support/mounts.js";
import { CLI, run, sandbox } from "../support/sandbox.js";
import { changeCatalog, expectUsable, JOBS, resetTo, START } from "../support/transaction.js";
import { readTree, skill, writeTree } from "../support/tree.js";
import { FIVE_HOSTS } from "../unit/prepare/team.js";

const ENV = { KITBAG_TRUST: "1", URL: "x" };

test("8 runs at once do the work once, and lose no claim", async () => {
  const skills = Array.from({ length: 40 }, (_, index) => [`.kitbag/skills/s${index}/SKILL.md`, skill(`s${index}`)]);
  const files = {
    ...START,
    ...Object.fromEntries(skills),
    "kitbag.json": JSON.stringify({ hosts: FIVE_HOSTS, root: "web" }),
  };
  const [box, alone] = [sandbox({ project: files, env: ENV }), sandbox({ project: files, env: ENV })];
  const results = await Promise.all(
    [...FIVE_HOSTS.map((host) => [host]), [], [], []].map((hosts) => box.json("prepare", ...hosts)),
  );
  const { changes } = await alone.json("prepare");

  expect(results.map(({ status }) => status)).toEqual(Array(8).fill(0));
  expect(results.flatMap((result) => result.changes)).toHaveLength(changes.length);
  expect(readTree(box.project)).toEqual(readTree(alone.project));
});

// Loaded into the CLI's process, so that a real SIGKILL lands at each step in turn, however busy the machine is.
const KILLER = `
const fs = require("node:fs");
let steps = 0;
for (const name of ["renameSync", "rmdirSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const inProject = args.some((arg) => String(arg).startsWith(process.cwd()));
    if (inProject && ++steps === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}
require("node:module").syncBuiltinESMExports();
`;

test.each(JOBS)(
  "kill -9 at any rename of $job leaves a usable tree, which the next run completes",
  async ({ command, earlier }) => {
    const { kitbag, project, root, options } = sandbox({ project: START, env: ENV });
    writeTree(root, { "killer.cjs": KILLER });
    const NODE_OPTIONS = `--require ${JSON.stringify(join(root, "killer.cjs"))}`;
    if (earlier) await kitbag("prepare");
    changeCatalog(project);
    const start = readTree(project);
    await kitbag(command);
    const end = readTree(project);

    let step = 1;
    for (; ; step += STRIDE) {
      resetTo(project, start);
      const { signal } = await kitbag(command, { env: { NODE_OPTIONS, KILL_AT: String(step) } });
      if (signal !== "SIGKILL") break;
      expectUsable(project, start, end);
      // In this process, since starting another for each step would double the test's time.
      const progress = [];
      const { diagnostics } = await { prepare, clean }[command]({
        ...options,
        onProgress: (line) => progress.push(line),
      });
      const outcome = { step, failed: hasErrors(diagnostics), tree: readTree(project) };
      expect(outcome).toEqual({ step, failed: false, tree: end });
      expect(progress.join()).not.toContain("Waiting");
    }
    expect(step - STRIDE).toBeGreaterThanOrEqual(10);
  },
  300_000,
);

const FREE_KIB = THOROUGH ? [0, 4, 8, 16, 32, 64, 96] : [0, 16, 96];

// Runs in a mount namespace of its own, so the small disk is private to it and goes when it ends.
const ON_A_SMALL_DISK = `
set -e
mount -t tmpfs -o size=2m tmpfs disk
for free in ${FREE_KIB.join(" ")}; do
  cp -a project disk/ && cd disk/project
  cat /dev/zero > ../filler 2> /dev/null || truncate -s -"$free"K ../filler
  node "$0" prepare 2> "$1/error-$free" && exit 9
  cp -a . "$1/full-$free"
  rm ../filler
  node "$0" prepare
  cp -a . "$1/after-$free"
  cd "$1" && rm -r disk/project
done`;

test.runIf(canMount)("a full disk changes nothing, and the next run completes the job", async () => {
  const { kitbag, project, root, env } = sandbox({ project: START, env: ENV });
  writeTree(root, { "disk/": "" });
  const options = { cwd: root, env: { ...env, PATH: `${env.PATH}:/usr/bin:/bin` } };
  expect(await run(unshare, ["-Urm", "sh", "-c", ON_A_SMALL_DISK, CLI, root], options)).toMatchObject({ status: 0 });
  await kitbag("prepare");
  for (const free of FREE_KIB) {
    expect(readFileSync(join(root, `error-${free}`), "utf8")).toMatch(/ENOSPC[\s\S]*Free some disk space/);
    expect(readTree(join(root, `full-${free}`))).toEqual(START);
    expect(readTree(join(root, `after-${free}`))).toEqual(readTree(project));
  }
});
