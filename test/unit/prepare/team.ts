import { plainSettings } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";
import { project } from "./project.js";

export const FIVE_HOSTS = ["claude", "codex", "pi", "gemini", "opencode"];
export const ALL_HOSTS = [...FIVE_HOSTS, "cursor", "copilot"];

const ON = { default_in_roots: ["web"] };
export const DB = { type: "stdio", command: "db-mcp", env: { URL: "${URL}" } };
export const GUARD = { event: "pre_tool_call", matcher: "Bash", command: "node", args: ["./guard.mjs"] };

export const serverIndex = (servers) =>
  JSON.stringify(Object.fromEntries(Object.entries(servers).map(([id, server]) => [id, { ...server, ...ON }])));

/** A catalog whose root `web` has a skill with a reference, two hooks, and two servers, of which one needs a launcher. */
export const CATALOG = {
  "air.json": JSON.stringify({ name: "team", catalogs: ["catalog"] }),
  "catalog/roots.json": JSON.stringify({ web: { description: "The site." } }),
  "catalog/skills.json": JSON.stringify({ ship: { description: "Ship.", path: "ship", references: ["style"], ...ON } }),
  "catalog/ship/SKILL.md": skill("ship"),
  "catalog/references.json": JSON.stringify({ style: { description: "Style.", path: "STYLE.md" } }),
  "catalog/STYLE.md": "Be brief.\n",
  "catalog/hooks.json": JSON.stringify({
    guard: { description: "Guard.", path: "guard", ...ON },
    greet: { description: "Greet.", path: "greet", ...ON },
  }),
  "catalog/guard/HOOK.json": JSON.stringify(GUARD),
  "catalog/guard/guard.mjs": "// Guards.\n",
  "catalog/greet/HOOK.json": JSON.stringify({ event: "session_start", command: "echo hello" }),
  "catalog/mcp.json": serverIndex({ db: DB, docs: { type: "sse", url: "https://docs.example.com/${URL}" } }),
};

const NOISE = ["HOST_NEEDS_TRUST", "HOST_GAP", "HOST_UNSUPPORTED"];

/** A trusted project with that catalog. `said` leaves out what any run says about the hosts themselves. */
export function team(hosts, files = {}, options = {}) {
  const settings = { "kitbag.json": plainSettings({ hosts, root: "web" }) };
  const box = project({ ...CATALOG, ...settings, ...files }, { env: { URL: "from-the-environment" }, ...options });
  return {
    ...box,
    untouched: box.tree(),
    parsed: (path) => JSON.parse(box.read(path)),
    said: ({ diagnostics }) => box.said({ diagnostics: diagnostics.filter(({ code }) => !NOISE.includes(code)) }),
  };
}

export const keyed = ({ changes }) =>
  changes.map(({ action, path, key }) => [action, path, key].filter(Boolean).join(" "));
