// biome-ignore-all lint/suspicious/noTemplateCurlyInString: catalogs and hosts write variables this way
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { generated } from "../../../src/portable/files.js";
import { reportsIn, STDIO_SERVER } from "../../support/mcp-servers.js";
import { stdio } from "../hosts/server-support.js";
import { CLEAN_END, failure, launch } from "./launcher.js";

const script = (code, ...args) => stdio({ command: "node", args: ["-e", [code], ...args] });

async function seenBy({ args = [], ...fields }, options) {
  const launcher = launch(stdio({ command: "node", args: [STDIO_SERVER, ...args], ...fields }), options);
  const [seen] = reportsIn(JSON.stringify(await launcher.ask("tools/call")));
  expect(await launcher.end()).toEqual(CLEAN_END);
  return seen;
}

test.each(["project", "global"])("values are filled once, and a fallback only when unset (%s)", async (scope) => {
  const A = '"a" \\n\n${EMPTY} $&';
  const fields = {
    id: "$db's[1]",
    args: ["<${A}>", ["${A}"], "${EMPTY:-x}", "${UNSET:-x}", "${constructor:-y}"],
    env: { SEEN_A: "${SEEN_B}", SEEN_B: "${SEEN_A}" },
  };
  expect(await seenBy(fields, { scope, env: { A, EMPTY: "", SEEN_A: "1", SEEN_B: "2", SEEN_C: "3" } })).toEqual({
    args: [`<${A}>`, "${A}", "", "x", "y"],
    env: { SEEN_A: "2", SEEN_B: "1", SEEN_C: "3" },
  });
});

test("a carrier stands in only for a variable that was withheld", async () => {
  const carried = { OWN: "\\copy", HELD: "\\\\held", EMPTY: "\\", DOLLAR: "$1", KEPT: "${KEPT}", BLANK: "" };
  const env = Object.fromEntries(Object.entries(carried).map(([name, value]) => [`KITBAG_VALUE_${name}`, value]));
  const args = Object.keys(carried).map((name) => [{ name, fallback: "unset" }]);
  const seen = await seenBy({ args }, { env: { ...env, OWN: "own" }, carrierMark: "\\" });
  expect(seen.args).toEqual(["own", "\\held", "", "$1", "unset", "unset"]);
});

test("a server's own files are found, whatever the environment says", async () => {
  const files = new Map([["lib/main.cjs", generated("console.log(process.env.CLAUDE_PLUGIN_ROOT)")]]);
  const server = stdio({ command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/lib/main.cjs"], files });
  const launcher = launch(server, { env: { CLAUDE_PLUGIN_ROOT: "/elsewhere" } });
  expect(await launcher.nextLine()).toBe(launcher.folder);
});

test("the project's root is the launcher's own, or for a global one the folder where it starts", async () => {
  const server = script("console.log(process.argv[1])", "${CLAUDE_PROJECT_DIR}");
  const [own, global] = ["project", "global"].map((scope) =>
    launch(server, { scope, env: { CLAUDE_PROJECT_DIR: "/elsewhere" } }),
  );
  expect([await own.nextLine(), await global.nextLine()]).toEqual([own.root, dirname(global.root)]);
});

test("a launcher above the repository is never run", async () => {
  const launcher = launch(script("console.log('started')"), { around: { "src/.git/": "" } });
  expect(await launcher.ended).toMatchObject({ status: 1, stderr: expect.stringContaining("src/.codex/servers/db/") });
  expect(await launcher.nextLine()).toBeUndefined();
});

test("every unset variable is named, and nothing starts", async () => {
  const launcher = launch(script("console.log('started')", "${A}${B}", "${A}", "${C:-x}"));
  expect(await launcher.ended).toEqual(failure("set A, B in the environment, then restart the agent"));
  expect(await launcher.nextLine()).toBeUndefined();
});

test("a command that cannot start is named without its values", async () => {
  const launcher = launch(stdio({ command: "${TOOLS}/db", args: ["${TOOLS}"] }), { env: { TOOLS: "/private" } });
  expect(await launcher.ended).toEqual(failure("cannot start ${TOOLS}/db (ENOENT)"));
});

test.each([
  ["is newer", '{"version": 2}', "its version is not 1"],
  ["is damaged", '{"version": "private', "SyntaxError"],
])("a spec that %s is named", async (_, text, cause) => {
  const { ended, folder } = launch(stdio(), { replace: { ".kitbag-server.json": text } });
  const path = join(folder, ".kitbag-server.json");
  expect(await ended).toEqual(failure(`cannot read ${path} (${cause}); run kitbag prepare again`));
});

test("the server's exit code, stderr and fatal signal become the launcher's", async () => {
  expect(await launch(script("console.error('no'); process.exit(7)")).ended).toEqual({
    status: 7,
    signal: null,
    stderr: "no\n",
  });
  expect(await launch(script("process.kill(process.pid, 'SIGTERM')")).ended).toMatchObject({ signal: "SIGTERM" });
});

const WAIT = "console.log(process.pid); setInterval(() => {}, 1000)";

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s reaches the server", async (signal) => {
  const launcher = launch(script(`process.on('${signal}', () => process.exit(3)); ${WAIT}`));
  await launcher.nextLine();
  launcher.child.kill(signal);
  expect(await launcher.ended).toMatchObject({ status: 3 });
});

test("a server that ignores the signal does not outlive the launcher", async () => {
  const launcher = launch(script(`process.on('SIGTERM', () => {}); ${WAIT}`));
  const pid = Number(await launcher.nextLine());
  launcher.child.kill();
  expect(await launcher.ended).toMatchObject({ signal: "SIGKILL" });
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});
