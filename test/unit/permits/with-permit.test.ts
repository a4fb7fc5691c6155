import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findOnPath } from "../../../src/base/environment.js";
import { openWorkspace } from "../../../src/config/workspace.js";
import { statusFromPs } from "../../../src/permits/processes.js";
import { withPermit } from "../../../src/permits/with-permit.js";
import { bundled } from "../../support/bundle.js";
import { canMount, withReadOnlyHome } from "../../support/mounts.js";
import { run, sandbox } from "../../support/sandbox.js";
import { tempTree } from "../../support/tree.js";

function deferred() {
  let resolve = (value?: unknown) => value;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

/** `outcome` is "held", or the message that it was told to wait with. It holds until `release`. */
function claim(options, { command = "npm test", signal } = {}) {
  const [outcome, held, release] = [deferred(), deferred(), deferred()];
  const told = [];
  const onWait = (message) => outcome.resolve(told[told.push(message) - 1]);
  const done = withPermit(openWorkspace(options), command, { signal, onWait }, (permit) => {
    outcome.resolve("held");
    held.resolve(permit);
    return release.promise;
  });
  return {
    told,
    done,
    outcome: outcome.promise,
    held: held.promise,
    release() {
      release.resolve();
      return done;
    },
  };
}

test("waiters of any project are told once who holds the permit, and are served in order", async () => {
  const box = sandbox();
  const holder = claim(box.options, { command: "API_TOKEN=abc npm test" });
  await holder.held;
  const elsewhere = { ...box.options, cwd: box.repository("other", {}).path };
  const waiters = [0, 1, 2, 3].map(() => claim(elsewhere));
  const served = [];
  const ends = waiters.map((waiter, index) => waiter.held.then(() => served.push(index)).then(waiter.release));

  expect((await waiters[2].outcome).replace(/\d{4}-[\d-]+T[\d:]+Z/, "<time>")).toBe(
    `Waiting for the permit for heavy commands, held by \`API_TOKEN=**** npm test\` in ${box.project} (pid ${process.pid}, since <time>), with 2 more ahead in the queue`,
  );
  expect(await withPermit(openWorkspace(elsewhere), "ls", {}, () => "light")).toBe("light");
  expect(served).toEqual([]);
  await holder.release();
  await Promise.all(ends);
  expect(served).toEqual([0, 1, 2, 3]);
  expect(waiters.map(({ told }) => told.length)).toEqual([1, 1, 1, 1]);
});

const permitsOf = ({ home }) => join(home, ".local/state/kitbag/permits");

test("only the operator sets the limit and the patterns", async () => {
  const { options } = sandbox({
    home: { ".config/kitbag/config.json": '{ "permits": { "limit": 2, "patterns": ["ffmpeg"] } }' },
    project: { "kitbag.json": '{ "permits": { "limit": 9, "patterns": [] } }' },
  });
  const claims = [0, 1, 2].map(() => claim(options, { command: "ffmpeg -i a" }));
  expect(await Promise.all(claims.map(({ outcome }) => outcome))).toEqual([
    "held",
    "held",
    expect.stringMatching(/\) and `ffmpeg/),
  ]);
  await Promise.all(claims.map(({ release }) => release()));
});

test("an aborted wait and failed work leave no ticket", async () => {
  const box = sandbox();
  const [holder, stop] = [claim(box.options), new AbortController()];
  const waiter = claim(box.options, { signal: stop.signal });
  await waiter.outcome;
  stop.abort(new Error("stopped"));
  await expect(waiter.done).rejects.toThrow("stopped");
  await holder.release();
  await expect(
    withPermit(openWorkspace(box.options), "make", {}, () => Promise.reject(new Error("failed"))),
  ).rejects.toThrow("failed");
  expect(readdirSync(permitsOf(box))).toEqual([]);
});

test("what runs under a permit does not wait for it, and takes turns among itself", async () => {
  const { options } = sandbox();
  const holder = claim(options);
  const below = { ...options, env: { ...options.env, ...(await holder.held).env } };
  const claims = [claim(options), claim(below, { command: "make" }), claim(below)];
  expect(await Promise.all(claims.map(({ outcome }) => outcome))).toEqual([
    expect.stringContaining("held by `npm test`"),
    "held",
    expect.stringContaining("held by `make`"),
  ]);
  await Promise.all([holder, ...claims].map(({ release }) => release()));
});

test.each([
  ["a reused pid", (ticket) => ({ ...ticket, owner: { ...ticket.owner, start: "1" } }), 0, "held"],
  ["a damaged ticket", () => "{", 0, "held"],
  ["a suspended waiter", (ticket) => ({ ...ticket, heldSince: undefined }), 60, "held"],
  ["a silent holder in another container", (ticket) => ({ ...ticket, space: "other" }), 60, "held"],
  ["a live holder in another container", (ticket) => ({ ...ticket, space: "other" }), 0, "Waiting"],
  ["a suspended holder", (ticket) => ticket, 7200, "Waiting"],
])("behind %s", async (_, alter, silentSeconds, outcome) => {
  const box = sandbox();
  const first = claim(box.options);
  await first.held;
  const path = join(permitsOf(box), readdirSync(permitsOf(box))[0]);
  const ticket = JSON.parse(readFileSync(path, "utf8"));
  await first.release();
  writeFileSync(path, JSON.stringify(alter(ticket)));
  const heard = Date.now() / 1000 - silentSeconds;
  utimesSync(path, heard, heard);

  const stop = new AbortController();
  const next = claim(box.options, { signal: stop.signal });
  expect(await next.outcome).toContain(outcome);
  stop.abort();
  await Promise.allSettled([next.release()]);
});

// Takes the permit for a command that it starts without KITBAG_PERMIT, and prints that child's pid.
const HOLDER = `
import { spawn } from "node:child_process";
import { openWorkspace } from "./src/config/workspace.js";
import { withPermit } from "./src/permits/with-permit.js";
const [program, ...args] = process.argv.slice(2);
const onWait = (message) => { console.log(message); process.exit(3); };
withPermit(openWorkspace(), "make", { onWait }, ({ watch }) => {
  const child = spawn(program, args, { stdio: "inherit" });
  watch(child);
  console.log(child.pid);
  return new Promise((resolve) => child.on("exit", resolve));
}).then(process.exit, ({ code }) => console.log(code));
`;

test("after kill -9 of its holder, the permit lasts just as long as the heavy child", async () => {
  const { options } = sandbox();
  const idle = [process.execPath, "-e", "setTimeout(() => {}, 60_000)"];
  const holder = spawn(process.execPath, [bundled(HOLDER), ...idle], options);
  onTestFinished(() => void holder.kill());
  const child = Number(String(await once(holder.stdout, "data")));
  holder.kill("SIGKILL");
  await once(holder, "exit");

  const waiter = claim(options);
  const outcome = await waiter.outcome;
  process.kill(child, "SIGKILL");
  expect(outcome).toContain(`(pid ${child},`);
  await waiter.held;
  await waiter.release();
});

test("a kitbag below the heavy command does not wait for it, even without the variable", async () => {
  const holder = [process.execPath, bundled(HOLDER)];
  const args = [holder[1], "sh", "-c", '"$@" && echo done', "sh", ...holder, "env"];
  expect(await run(process.execPath, args, sandbox().options)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/done\n$/),
  });
});

test.runIf(findOnPath("ps", { PATH: "/bin" }))(
  "ps, which serves where there is no /proc, knows a process by its start",
  () => {
    const status = statusFromPs(process.pid);
    expect(status).toEqual({ parent: process.ppid, isZombie: false, start: expect.stringMatching(/\d\d:\d\d:\d\d/) });
    expect(statusFromPs(spawnSync("/bin/sh", ["-c", ":"]).pid)).toBeUndefined();
  },
);

test.runIf(canMount)("with a read-only home it uses a private temporary folder, and no other", async () => {
  const temporary = tempTree();
  const box = sandbox({ env: { TMPDIR: temporary } });
  const holder = bundled(HOLDER);
  const sandboxed = async () => (await withReadOnlyHome(box.options, holder, "true")).stdout;

  const outside = claim(box.options);
  await outside.held;
  expect(await sandboxed()).toContain("held by `npm test`");
  await outside.release();
  expect(await sandboxed()).toMatch(/^\d+\n$/);
  const folder = join(temporary, readdirSync(temporary)[0]);
  expect([statSync(folder).mode & 0o777, readdirSync(folder)]).toEqual([0o700, ["permits"]]);

  chmodSync(folder, 0o777);
  expect(await sandboxed()).toBe("STATE_NOT_PRIVATE\n");
  chmodSync(folder, 0o700);
  renameSync(folder, `${folder}-real`);
  symlinkSync(`${folder}-real`, folder);
  expect(await sandboxed()).toBe("STATE_NOT_PRIVATE\n");
});
