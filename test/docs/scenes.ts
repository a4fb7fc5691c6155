// The scratch project in which each page's commands run, and the commands that cannot run.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { catalogOf, manifest, rewriteGithub } from "../support/github.js";
import { PINNED_BIN } from "../support/hosts/pinned.js";
import { page, withChromium } from "../support/render.js";
import { CHECKOUT, CLI, SHIPPED_BUILT_INS, sandbox } from "../support/sandbox.js";
import { link, readTree, skill, writeTree } from "../support/tree.js";
import { blocksOf, pageAt } from "./pages.js";

/** Each is still parsed. Every other line of a shell block is run. */
export const NOT_RUN = [
  [/^npm (un)?install /, "changes the machine; test/release installs by these lines"],
  [/^npm (test|run )|^node (bench|scripts)\//, "is for a checkout, and takes minutes or needs outside data"],
  [/^exec kitbag air "\$@"$/, "is the body of a script"],
  [/^kitbag (probe|run(?!.* --dry-run))/, "needs a host with a model; test/hosts runs these"],
  [/^kitbag (learn|frontend review|workflow review run)/, "needs a model's verdict; test/cli scripts one"],
  [/^kitbag artifact present .*--interactive/, "serves until it is stopped"],
  [/^kitbag script .* --resume/, "needs a run that failed; test/cli/script.test.ts has one"],
];

const EXAMPLES = readTree(join(CHECKOUT, "examples"));
const SKILLS = Object.fromEntries(
  Object.entries(EXAMPLES).flatMap(([path, file]) => (path.startsWith("skills/") ? [[`.kitbag/${path}`, file]] : [])),
);
const HOSTS = { "kitbag.json": '{ "hosts": ["claude", "codex"] }' };
const CHECKED = {
  ".kitbag/verify.toml": 'schema_version = 1\n[[checks]]\nid = "unit"\nkind = "unit"\ncommand = "true"\n',
};
const OWN_SKILL = { ".claude/skills/ship/SKILL.md": skill("ship", { body: "Run the tests with the Bash tool." }) };
const REMOTES = {
  "obra/superpowers": { "skills/systematic-debugging/SKILL.md": skill("systematic-debugging") },
  "acme/skills": { "skills/review/SKILL.md": skill("review") },
  "acme/agents": { ...catalogOf(["triage"]), "catalog/skills.json": "{}" },
  "acme/agent-kit": catalogOf(["old-triage"]),
};

const example = (path, ...languages) => blocksOf(pageAt(path), ...languages)[0].value;

/** A catalog with every id that the manual's examples name. */
export const CATALOG = {
  ...catalogOf(["deploy", "run-tests"]),
  "air.json": manifest({ catalogs: ["."] }),
  "roots.json": JSON.stringify({ web: { description: "The web app." } }),
  "references.json": JSON.stringify({ "git-workflow": { description: "How we branch.", path: "git-workflow.md" } }),
  "git-workflow.md": "Branch from main.\n",
  "mcp.json": example("docs/servers.md", "json"),
  "hooks/hooks.json": JSON.stringify({
    "no-force-push": { description: "Stops a forced push.", path: "no-force-push" },
    "ci-reminder": { description: "Reminds of CI.", path: "no-force-push" },
  }),
  "hooks/no-force-push/HOOK.json": example("docs/hooks.md", "jsonc"),
  "hooks/no-force-push/check.mjs": example("docs/hooks.md", "js"),
  "hooks/no-force-push/guard.mjs": "",
  "plugins/plugins.json": JSON.stringify({
    ci: { description: "For CI.", path: "ci" },
    base: { description: "For all.", path: "base" },
  }),
  "plugins/ci/.plugin/plugin.json": "{}",
  "plugins/base/.plugin/plugin.json": "{}",
};

/** What `npx skills add` 1.5.18 leaves for Claude Code and Codex, in a project or a home folder. */
const installedBySkills = (id) => ({
  [`.agents/skills/${id}/SKILL.md`]: skill(id),
  [`.claude/skills/${id}`]: link(`../../.agents/skills/${id}`),
});

const START = 'kitbag workflow start "Tidy the cart" --risk medium';

/**
 * By page: the files of the `project`, the `home` folder and the folder `beside` both, the `remotes` on GitHub, the
 * `hosts` on PATH, a model's `reply`, and the commands that came `before`. A page with no scene gets an empty project.
 */
export const SCENES = {
  "README.md": { remotes: ["obra/superpowers"], beside: { "kitbag/examples": link(join(CHECKOUT, "examples")) } },
  "docs/air.md": {
    project: { ...CATALOG, "air.json": manifest({ catalogs: [".", "github://acme/agents"] }) },
    remotes: ["acme/agents"],
    before: ["kitbag trust"],
  },
  "docs/npx-skills.md": {
    project: { ...installedBySkills("systematic-debugging"), "skills-lock.json": '{ "version": 1, "skills": {} }' },
    home: installedBySkills("commit-message"),
    remotes: ["obra/superpowers"],
  },
  "docs/zirv.md": {
    project: {
      ".zirv/skills/triage/SKILL.md": skill("triage", { fields: { id: "triage" } }).replace("x-kitbag", "x-zirv"),
      ".zirv/verify.toml": CHECKED[".kitbag/verify.toml"],
      "index.html": page(),
    },
    home: { ".zirv/skills/ship.yaml": "id: ship\ndescription: Use to ship.\ninstructions: Tag it.\n" },
  },
  "examples/README.md": { project: { "path/to/examples": link(join(CHECKOUT, "examples")) } },
  "docs/artifacts.md": { project: { "docs/demo.gif": "GIF89a" } },
  "docs/audit.md": {
    project: { ".kitbag/skills/release/SKILL.md": skill("release") },
    beside: { "a-clone/SKILL.md": skill("a-clone") },
  },
  "docs/context.md": { project: { "AGENTS.md": "Be brief.\n", "src/billing/invoice.ts": "" } },
  "docs/delivery.md": { project: { ...HOSTS, ...SKILLS }, before: ["kitbag trust"] },
  "docs/doctor.md": { hosts: ["claude"], before: ["kitbag init"] },
  "docs/evidence.md": { project: CHECKED, before: ["kitbag trust", "kitbag verify"] },
  "docs/frontend.md": { project: { "index.html": page() } },
  "docs/frontend-render.md": { project: { "index.html": page() }, browser: true, before: ["kitbag trust"] },
  "docs/history.md": { home: OWN_SKILL, before: ["kitbag onboard --host codex --mapped-only"] },
  "docs/hooks.md": { project: { ...HOSTS, ...CATALOG } },
  "docs/install.md": { project: HOSTS, home: OWN_SKILL, before: ["kitbag prepare", "kitbag stow"] },
  "docs/loading.md": { project: SKILLS },
  "docs/matching.md": {
    project: { ...SKILLS, "tasks.tsv": blocksOf(pageAt("docs/matching.md"), "text")[1].value },
    before: ["kitbag trust"],
  },
  "docs/mcp.md": {
    hosts: ["claude"],
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" },
  },
  "docs/on-demand.md": { project: { ...HOSTS, ...SKILLS }, before: ["kitbag trust"] },
  "docs/onboard.md": { home: OWN_SKILL },
  "docs/packages.md": { remotes: ["obra/superpowers", "acme/skills"] },
  "docs/review.md": { before: [START, "echo change > cart.js"] },
  "docs/run.md": { hosts: ["gemini"] },
  "docs/scripts.md": {
    project: {
      ".kitbag/skills/docs/SKILL.md": skill("docs"),
      ".kitbag/skills/docs/scripts/summarise.md": example("docs/scripts.md", "md"),
    },
    reply: "A summary.",
    before: ["kitbag trust"],
  },
  "docs/servers.md": { project: { ...HOSTS, ...CATALOG }, before: ["kitbag trust"] },
  "docs/settings.md": { project: CATALOG, before: ["kitbag trust"] },
  "docs/skills.md": { project: { test: link(join(CHECKOUT, "test")) } },
  "docs/stats.md": { before: [START] },
  "docs/stow.md": { home: { ...OWN_SKILL, ".config/kitbag/config.json": HOSTS["kitbag.json"] } },
  "docs/teams.md": { project: { ...HOSTS, ...SKILLS }, before: ["kitbag trust"] },
  "docs/verify.md": { project: CHECKED, before: ["kitbag trust"] },
};

/** A sandbox with `kitbag` on PATH, its shipped skills, and one commit. */
export async function stage({ project, home, beside = {}, remotes = [], hosts = [], env, browser, reply } = {}) {
  const box = sandbox({ project, home, env: { ...SHIPPED_BUILT_INS, ...env } });
  writeTree(box.root, beside);
  writeTree(box.bin, { kitbag: link(CLI), rm: link("/bin/rm") });
  box.repository("project", {});
  // Also with no remotes, so that no page can reach GitHub.
  rewriteGithub(box, pathToFileURL(join(box.root, "github")).href);
  for (const name of remotes) box.git(box.repository(`github/${name}.git`, REMOTES[name]).path, "tag", "v2");
  for (const id of hosts) writeTree(box.bin, { [id]: link(join(PINNED_BIN, id)) });
  if (browser) withChromium(box);
  if (reply) await (await import("../support/agent.js")).fakeHost(box, () => reply);
  return box;
}
