// biome-ignore-all lint/suspicious/noTemplateCurlyInString: hosts and catalogs write variables this way
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { HOSTS } from "../../src/hosts/hosts.js";
import { STDIO_SERVER, startRemoteServer } from "../support/mcp-servers.js";
import { run, sandbox } from "../support/sandbox.js";
import { writeTree } from "../support/tree.js";

const SECRET = "damson-7";
const mcpServers = (servers) => JSON.stringify({ mcpServers: servers });
const lines = (path) => (existsSync(path) ? readFileSync(path, "utf8").trimEnd().split("\n") : []);

/** `witness` is a server that notes how it was started; `mute` never answers, and ignores a polite signal. */
function setUp() {
  const box = sandbox({ env: { API_KEY: SECRET } });
  const [log, pids, witness, mute] = ["log", "pids", "witness.mjs", "mute.cjs"].map((name) => join(box.root, name));
  writeTree(box.root, {
    "witness.mjs": `import { appendFileSync } from "node:fs";
      const seen = { args: process.argv.slice(2), key: process.env.SEEN_KEY, cwd: process.cwd() };
      appendFileSync(${JSON.stringify(log)}, JSON.stringify(seen) + "\\n");
      await import(${JSON.stringify(pathToFileURL(STDIO_SERVER))});`,
    "mute.cjs": `process.on("SIGTERM", () => {});
      require("fs").appendFileSync(${JSON.stringify(pids)}, process.pid + "\\n");
      setTimeout(() => {}, 60000);`,
  });
  async function probe(...args) {
    const { integrations, ...rest } = await box.json("capabilities", "--probe", ...args);
    expect(JSON.stringify([integrations, rest])).not.toContain(SECRET);
    return Object.fromEntries(
      integrations.map(({ id, status, reason }) => [id, `${status}: ${reason.replace(/^MCP server \S+ in \S+ /, "")}`]),
    );
  }
  return {
    ...box,
    witness,
    mute,
    probe,
    starts: () => lines(log).map((line) => JSON.parse(line)),
    pids: () => lines(pids),
  };
}

/** A killed orphan stays in the table where nothing reaps it. */
async function isRunning(pid) {
  const { stdout } = await run("ps", ["-o", "stat=", "-p", pid], {});
  return /^\s*[^Z\s]/.test(stdout);
}

test.each(HOSTS.map(({ id }) => id))("servers delivered to %s are reached with their variables", async (host) => {
  const box = setUp();
  const { url, requests, sessions } = await startRemoteServer();
  const headers = { Authorization: "Bearer ${API_KEY}", "X-Seen": "${API_KEY}" };
  const servers = {
    local: { type: "stdio", command: "node", args: [box.witness, "$5"], env: { SEEN_KEY: "${API_KEY}" } },
    spare: { type: "stdio", command: "node", args: [box.witness, "${UNSET:-spare}"] },
    web: { type: "streamable-http", url: `${url}/mcp`, headers },
    events: { type: "sse", url: `${url}/sse`, headers },
  };
  const catalog = writeTree(join(box.root, "catalog"), {
    "air.json": JSON.stringify({ name: "team", mcp: ["./mcp.json"] }),
    "mcp.json": JSON.stringify(servers),
  });
  await box.kitbag("prepare", host, "--config", join(catalog, "air.json"), "--mcp-server", ...Object.keys(servers));

  const unprobed = await box.json("capabilities", "--host", host, "--trust");
  expect(unprobed.integrations.find(({ id }) => id === "local").status).toBe("unverified");
  expect([box.starts(), requests]).toEqual([[], []]);

  expect(await box.probe("--host", host, "--trust", "--timeout", "60")).toMatchObject(
    Object.fromEntries(["mcp", ...Object.keys(servers)].map((id) => [id, "available: answered"])),
  );
  expect(box.starts().sort((a, b) => a.args[0].length - b.args[0].length)).toEqual([
    { args: ["$5"], key: SECRET, cwd: box.project },
    { args: ["spare"], cwd: box.project },
  ]);
  const sent = new Set(requests.map(({ headers }) => `${headers.authorization} ${headers["x-seen"]}`));
  expect([[...sent], sessions.size]).toEqual([[`Bearer ${SECRET} ${SECRET}`], 0]);
});

test("each failure has its reason, and none holds a secret", async () => {
  const box = setUp();
  const statuses = { "/login": 401, "/broken": 500 };
  const { url } = await startRemoteServer(({ path }, response) => {
    if (path === "/page") return response.writeHead(200, { "content-type": "text/html" }).end(SECRET);
    return statuses[path] && response.writeHead(statuses[path]).end(SECRET);
  });
  const down = await startRemoteServer();
  down.close();
  const http = (address, headers) => ({ type: "http", url: `${address}?key=\${API_KEY}`, headers });
  writeTree(box.home, {
    ".claude.json": mcpServers({
      missing: { command: "no-such-${API_KEY}" },
      crashes: { command: "node", args: ["-e", "console.error(process.env.API_KEY); process.exit(3)"] },
      unset: { command: "node", args: [box.witness, "${OTHER_KEY}"] },
      empty: {},
      helped: { ...http(`${url}/mcp`), headersHelper: "get-token" },
      login: http(`${url}/login`),
      refused: http(`${url}/login`, { Authorization: "${API_KEY}" }),
      broken: { ...http(`${url}/broken`), type: "sse" },
      page: http(`${url}/page`),
      down: http(`${down.url}/mcp`),
    }),
  });
  expect(await box.probe("--timeout", "60")).toMatchObject({
    missing: "unavailable: failed: its command cannot be started (ENOENT)",
    crashes: "unavailable: failed: it ended with exit code 3",
    unset: expect.stringMatching(/^unavailable: failed: set OTHER_KEY in the environment/),
    empty: "unavailable: failed: its entry has no usable command or URL",
    helped: "unverified: was not tried: it needs the output of its headersHelper",
    login: expect.stringMatching(/^unverified: asks for a sign-in/),
    refused: "unavailable: failed: it answered HTTP 401",
    broken: "unavailable: failed: it answered HTTP 500",
    page: "unavailable: failed: it cannot be reached, or does not speak MCP",
    down: "unavailable: failed: it cannot be reached (ECONNREFUSED)",
  });
});

test("silent servers time out, and what they started ends too", async () => {
  const box = setUp();
  const { url } = await startRemoteServer(() => true);
  writeTree(box.home, {
    ".claude.json": mcpServers({
      wrapped: { command: "sh", args: ["-c", `node ${box.mute}; true`] },
      web: { type: "http", url: `${url}/mcp` },
      events: { type: "sse", url: `${url}/sse` },
    }),
  });
  const silent = "unavailable: failed: it gave no answer in 3 seconds";
  expect(await box.probe("--timeout", "3")).toMatchObject({ wrapped: silent, web: silent, events: silent });
  expect(await Promise.all(box.pids().map(isRunning))).toEqual([false]);
});

test("servers are tried side by side, and Ctrl-C ends them all", async () => {
  const box = setUp();
  const mute = (arg) => ({ command: "node", args: [box.mute, arg] });
  writeTree(box.home, { ".claude.json": mcpServers({ one: mute("1"), two: mute("2") }) });
  async function started(child) {
    await vi.waitUntil(() => box.pids().length === 2, { timeout: 30_000 }).finally(() => child.kill("SIGINT"));
  }
  const { signal, stdout } = await box.kitbag("capabilities", "--probe", "--timeout", "60", { started });
  expect([signal, stdout]).toEqual(["SIGINT", expect.stringContaining("cut short")]);
  expect(await Promise.all(box.pids().map(isRunning))).toEqual([false, false]);
});

test("an untrusted repository's servers are left alone, and the user's do not start in it", async () => {
  const box = setUp();
  const { url, requests } = await startRemoteServer();
  const witness = (name) => ({ type: "stdio", command: "node", args: [box.witness, name] });
  writeTree(box.home, {
    ".claude.json": mcpServers({ mine: witness("mine") }),
    ".pi/agent/mcp.json": mcpServers({ mine: witness("mine") }),
  });
  writeTree(box.project, {
    ".mcp.json": mcpServers({ theirs: witness("theirs") }),
    ".codex/config.toml": `[mcp_servers.web]\nurl = "${url}/mcp"\n`,
    "air.json": JSON.stringify({ name: "team", mcp: ["./mcp.json"] }),
    "mcp.json": JSON.stringify({ listed: witness("listed") }),
  });
  const [held, answered] = ["unverified: was not tried: it waits for `kitbag trust`", "available: answered"];
  expect(await box.probe()).toMatchObject({ mine: answered, theirs: held, web: held });
  expect([box.starts(), requests]).toEqual([[{ args: ["mine"], cwd: box.home }], []]);

  await box.kitbag("trust", "--yes");
  expect(await box.probe()).toMatchObject({ theirs: answered, web: answered, listed: answered });

  writeTree(box.project, {
    "mcp.json": JSON.stringify({ listed: witness("changed") }),
    ".mcp.json": mcpServers({ listed: witness("changed") }),
    "kitbag.json": '{ "policy": { "network": "deny" } }',
  });
  expect(await box.probe()).toMatchObject({ listed: held, web: 'unverified: was not tried: policy.network is "deny"' });
  expect(box.starts().flatMap(({ args }) => args)).not.toContain("changed");
});

test("a trusted repository's own server starts only as `kitbag trust` showed it", async () => {
  const box = setUp();
  const witness = (name) => ({ type: "stdio", command: "node", args: [box.witness, name], env: { TOKEN: SECRET } });
  writeTree(box.project, {
    "air.json": JSON.stringify({ name: "team", mcp: ["./mcp.json"] }),
    "mcp.json": JSON.stringify({ listed: { ...witness("listed"), env: {} } }),
  });
  await box.kitbag("trust", "--yes");
  await box.kitbag("prepare", "claude", "--mcp-server", "listed");
  const delivered = JSON.parse(readFileSync(join(box.project, ".mcp.json"), "utf8")).mcpServers;
  const pull = (servers) => writeTree(box.project, { ".mcp.json": mcpServers({ ...delivered, ...servers }) });
  const [held, answered] = ["unverified: was not tried: it waits for `kitbag trust`", "available: answered"];

  pull({ theirs: witness("first") });
  expect((await box.kitbag("trust")).status).toBe(1);
  expect(await box.probe()).toMatchObject({ listed: answered, theirs: held });
  const { stdout } = await box.kitbag("trust", "--yes");
  expect(stdout).toMatch(/new +server +theirs in \.mcp\.json +runs TOKEN=… node \S+ first/);
  expect(stdout).not.toMatch(/listed in/);
  expect(await box.probe()).toMatchObject({ theirs: answered });

  pull({ theirs: witness("second"), listed: witness("in its name") });
  expect(await box.probe()).toMatchObject({ listed: held, theirs: held });
  expect(
    box
      .starts()
      .flatMap(({ args }) => args)
      .sort(),
  ).toEqual(["first", "listed", "listed"]);
});
