// `npm start`: delivers the catalog in examples/ to five hosts, in a scratch project with a scratch home.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HOSTS = ["claude", "codex", "pi", "gemini", "opencode"];
const SERVER_FILES = [".mcp.json", ".codex/config.toml", ".pi/mcp.json", ".gemini/settings.json", "opencode.json"];

const checkout = fileURLToPath(new URL("..", import.meta.url));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "kitbag-demo-")));
const [home, project] = ["home", "project"].map((name) => join(scratch, name));
const { PATH, SYSTEMROOT } = process.env;
const env = { HOME: home, PATH, SYSTEMROOT, GIT_CONFIG_NOSYSTEM: "1", LARDER_LOGS_TOKEN: "never-written" };

const read = (path) => readFileSync(join(project, path), "utf8");
const namesIn = (path) => readdirSync(join(project, path)).filter((name) => name !== ".git");

function kitbag(args, stdout = "inherit") {
  console.log(`\n$ kitbag ${args.join(" ")}`);
  const cli = join(checkout, "dist/lib/bin.cjs");
  execFileSync(process.execPath, [cli, ...args], { cwd: project, env, stdio: ["ignore", stdout, "inherit"] });
}

/** Runs the hook as Claude Code does: its registered command, with the event on stdin. */
function hookReply(command) {
  const groups = JSON.parse(read(".claude/settings.json")).hooks.PostToolUse;
  const registered = groups.flatMap(({ hooks }) => hooks).find((hook) => hook.command.includes("confirm-ci"));
  const event = { hook_event_name: "PostToolUse", cwd: project, tool_name: "Bash", tool_input: { command } };
  const options = { cwd: project, env: { ...env, CLAUDE_PROJECT_DIR: project }, encoding: "utf8" };
  const reply = execFileSync("sh", ["-c", registered.command], { ...options, input: JSON.stringify(event) });
  return JSON.parse(reply || "{}").hookSpecificOutput?.additionalContext ?? "(nothing)";
}

try {
  mkdirSync(home);
  mkdirSync(project);
  cpSync(join(checkout, "examples"), join(scratch, "catalog"), { recursive: true });
  execFileSync("git", ["init"], { cwd: project, env, stdio: "pipe" });

  kitbag(["prepare", ...HOSTS, "--config", "../catalog/air.json", "--root", "shop"]);
  console.log("\nThe skills, each with the references that it declares:");
  for (const folder of [".claude/skills", ".agents/skills"]) console.log(`  ${folder}: ${namesIn(folder).join(", ")}`);
  console.log("\nOne MCP server, with its token in each host's own syntax and the value in none:");
  for (const file of SERVER_FILES) {
    const [line] = read(file).match(/.*LARDER_LOGS_TOKEN.*/);
    console.log(`  ${file.padEnd(22)} ${line.trim()}`);
  }
  console.log("\nWhat the hook tells the agent after each command:");
  for (const command of ["git push --dry-run", "npm run check && git -C api push"]) {
    console.log(`  ${command}\n    ${hookReply(command)}`);
  }

  kitbag(["clean"], "ignore");
  console.log(`The project now holds: ${namesIn("").join(", ") || "nothing"}.`);
  console.log("All of that happened in a scratch folder with a scratch home, which is now deleted.");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
