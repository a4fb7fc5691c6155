// `npm start`: runs the main job on examples/starter-kit, in a scratch project with a scratch home.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "kitbag-demo-")));
const [home, kit, project] = ["home", "starter-kit", "project"].map((name) => join(scratch, name));
const env = { HOME: home, PATH: process.env.PATH, SYSTEMROOT: process.env.SYSTEMROOT, GIT_CONFIG_NOSYSTEM: "1" };

function git(cwd, ...args) {
  const identity = ["-c", "user.name=kitbag", "-c", "user.email=kitbag@example.invalid"];
  execFileSync("git", [...identity, ...args], { cwd, env, stdio: "pipe" });
}

function kitbag(...args) {
  console.log(`\n$ kitbag ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`);
  const cli = join(checkout, "dist/lib/cli.js");
  execFileSync(process.execPath, [cli, ...args], { cwd: project, env, stdio: ["ignore", "inherit", "inherit"] });
}

try {
  mkdirSync(home);
  mkdirSync(project);
  cpSync(join(checkout, "examples/starter-kit"), kit, { recursive: true });
  git(kit, "init");
  git(kit, "add", ".");
  git(kit, "commit", "-m", "Start the kit");
  git(project, "init");

  kitbag("add", pathToFileURL(kit).href, "--host", "claude", "--host", "codex", "--yes");
  console.log("\nThe project now holds:");
  for (const path of readdirSync(project, { recursive: true }).sort()) {
    if (!path.startsWith(".git") && statSync(join(project, path)).isFile()) console.log(`  ${path}`);
  }
  kitbag("list");
  kitbag("match", "this test fails at random in CI", "--limit", "2");
  kitbag("load", "release-notes");
  kitbag("read", "release-notes", "references/outline.md");
  kitbag("journal");
  kitbag("clean");
  console.log("\nAll of that happened in a scratch folder with a scratch home, which is now deleted.");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
