import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { text as readText } from "node:stream/consumers";
import { entriesAt } from "../../../src/base/records.js";
import { startStandIn } from "../../../src/probe/stand-in.js";
import { CLI } from "../sandbox.js";
import { hostCommand, PI_NODE, PINNED_BIN } from "./pinned.js";
import { say } from "./scripts.js";

// Below the test timeout, so that a stuck host is ended and its output shown.
const HOST_TIMEOUT_MS = 90_000;

/** The names under `key` in those of the files that exist. */
export const namesIn = (files, key, parse) =>
  files
    .filter((file) => existsSync(file))
    .flatMap((file) => entriesAt(parse(readFileSync(file, "utf8"), file), [key]).map(([name]) => name));

/**
 * `home` should be a folder inside a temporary tree, because TMPDIR is made beside it.
 * `launch` gets the stand-in's URL, and gives `args`, `env` and optionally a function to `talk` to the
 * process by its standard input. With `through`, a list of flags, `kitbag run` starts the host.
 */
export async function runHost(name, { home, project, cwd = project, script = say(), path = [], env, through }, launch) {
  // Codex warns when TMPDIR is above HOME.
  const TMPDIR = `${home}-tmp`;
  for (const dir of [home, TMPDIR]) mkdirSync(dir, { recursive: true });

  const standIn = await startStandIn(script);
  try {
    const launched = launch(standIn.url);
    const pinned = through ? [PINNED_BIN, dirname(name === "pi" ? PI_NODE : process.execPath)] : [];
    const PATH = [path, pinned, dirname(process.execPath), "/usr/bin", "/bin"].flat().join(delimiter);
    const start = through ? [process.execPath, CLI, "run", name, ...through, "--"] : hostCommand(name);
    const [program, ...args] = [...start, ...launched.args];
    const child = spawn(program, args, {
      cwd,
      env: { HOME: home, PATH, TMPDIR, ...launched.env, ...env },
      stdio: [launched.talk ? "pipe" : "ignore", "pipe", "pipe"],
      timeout: HOST_TIMEOUT_MS,
    });
    const [stdout, stderr, [code, signal]] = await Promise.all([
      launched.talk ? launched.talk(child) : readText(child.stdout),
      readText(child.stderr),
      once(child, "close"),
    ]);
    if (code !== 0) throw new Error(`${name} ended with ${signal ?? `exit code ${code}`}\n${stdout}\n${stderr}`);
    return { requests: standIn.requests, stdout, stderr };
  } finally {
    // When the script threw, its error replaces the host's, which is only the symptom.
    await standIn.close();
  }
}
