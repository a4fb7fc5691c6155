import { execFileSync, spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { findOnPath } from "../../src/base/environment.js";
import { editSettings } from "../../src/config/edit-settings.js";
import { link, readTree, tempTree, writeTree } from "./tree.js";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(CHECKOUT, "dist/lib/bin.cjs");

/** For `sandbox({ env })`, in a test of the skills that kitbag ships. Host and release tests always have them. */
export const SHIPPED_BUILT_INS = { KITBAG_BUILT_INS: "" };
// Other tests have one built-in, so that none depends on the library's wording or pays to index it.
export const BUILT_INS = process.env.TEST_BUILT_INS
  ? { KITBAG_BUILT_INS: join(CHECKOUT, process.env.TEST_BUILT_INS) }
  : {};

const PROGRAMS = ["git", "sh", "env", "cat", "sed", "uname", "touch", "basename", "dirname"];
const PROGRAM_LINKS = {
  ...Object.fromEntries(PROGRAMS.map((program) => [program, link(findOnPath(program, process.env))])),
  node: link(process.execPath),
};

// No template: its sample hooks would be most of the files that a test writes.
const GIT_ENV = { GIT_CONFIG_NOSYSTEM: "1", GIT_TEMPLATE_DIR: "" };
const GIT_SETTINGS = ["user.name=kitbag", "user.email=kitbag@example.invalid", "maintenance.auto=false"].flatMap(
  (setting) => ["-c", setting],
);
// One shell for all three, because a process as large as a test's is slow to start another.
const COMMIT_ALL = 'git add --all && git "$@" commit --quiet --allow-empty --message Change && git rev-parse HEAD';

let emptyRepository = null;

/** Copies what `git init` made for the first sandbox. */
function initRepository(folder) {
  if (!emptyRepository) {
    const first = tempTree();
    const env = { PATH: process.env.PATH, ...GIT_ENV };
    execFileSync("git", ["init", "--quiet", "--initial-branch=main"], { cwd: first, env });
    emptyRepository = readTree(join(first, ".git"));
  }
  writeTree(join(folder, ".git"), emptyRepository);
}

/** Resolves when the program ends, however it ends. `started` gets the child, to signal it. */
export function run(program, args, { started, ...options }) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    child.on("error", reject).on("close", (status, signal) => resolve({ status, signal, ...output }));
    started?.(child);
  });
}

/**
 * A scratch home and a scratch git project, with an environment that holds nothing of the machine's:
 * even PATH has only the few programs that git needs, so no installed host is ever found.
 */
export function sandbox({ home: homeFiles = {}, project: projectFiles = {}, env: extraEnv = {} } = {}) {
  const root = tempTree({ "home/": "", "project/": "", "bin/": "" });
  const [home, project, bin] = ["home", "project", "bin"].map((name) => join(root, name));
  writeTree(bin, PROGRAM_LINKS);
  const env = { HOME: home, PATH: bin, ...GIT_ENV, ...BUILT_INS, ...extraEnv };

  const output = (cwd, program, args) =>
    execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  const git = (cwd, ...args) => output(cwd, "git", [...GIT_SETTINGS, ...args]);
  initRepository(project);
  writeTree(home, homeFiles);
  writeTree(project, projectFiles);

  /** The built CLI. A last argument that is an object overrides `cwd`, adds to `env`, or gives `started`. */
  function kitbag(...args) {
    const options = typeof args.at(-1) === "object" ? args.pop() : {};
    return run(process.execPath, [CLI, ...args], { cwd: project, ...options, env: { ...env, ...options.env } });
  }

  return {
    root,
    home,
    project,
    bin,
    env,
    git,
    kitbag,
    /** For the project and for the user's folders. Gives the sandbox. */
    withoutOwnParts() {
      for (const file of [join(project, "kitbag.json"), join(home, ".config/kitbag/config.json")])
        turnOwnPartsOff(file);
      return this;
    },
    /** For the library's functions. */
    options: { cwd: project, env },
    /** What the CLI prints with `--json`, with its exit `status` beside it. `command` may be "workflow stats". */
    async json(command, ...args) {
      const { status, stdout } = await kitbag(...command.split(" "), "--json", ...args);
      return { status, ...JSON.parse(stdout) };
    },
    /** A real git repository with one commit of `files`. `commit` adds another; a file that is null is deleted. */
    repository(name, files) {
      const path = join(root, name);
      initRepository(path);
      const commit = (changes) => {
        for (const file of Object.keys(changes)) rmSync(join(path, file), { recursive: true, force: true });
        writeTree(path, Object.fromEntries(Object.entries(changes).filter(([, content]) => content !== null)));
        return output(path, "sh", ["-c", COMMIT_ALL, "sh", ...GIT_SETTINGS]);
      };
      return { path, url: pathToFileURL(path).href, first: commit(files), commit };
    },
  };
}

/** Settings for a test that is about something other than kitbag's own gateway, hook, server and allow rules. */
export const NOTHING_OF_KITBAGS = { gateway: { skill: false, allowRules: false, mcp: [] }, hooks: { enabled: false } };

/** The text of a settings file with those and these settings. */
export const plainSettings = (settings = {}) => JSON.stringify({ ...NOTHING_OF_KITBAGS, ...settings });

/** Adds those settings to a settings file, making it if need be. */
export function turnOwnPartsOff(file) {
  editSettings(
    file,
    Object.entries(NOTHING_OF_KITBAGS).map(([key, value]) => ({ at: [key], value })),
  );
}

export const codes = (diagnostics) => diagnostics.map(({ code }) => code);
export const accept = async () => true;
