import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { isatty } from "node:tty";
import type { Environment } from "../base/environment.js";
import { releaseFolder, writeFolder } from "./folder.js";
import { commandLine, notStarted } from "./program.js";
import type { HostEnding, LaunchPlan } from "./types.js";

const FROM_KEYBOARD: readonly NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];
const SIGNALS: readonly NodeJS.Signals[] = [...FROM_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];

async function spawnAndWait({ program, args, cwd, env }: LaunchPlan, inherited: Environment): Promise<HostEnding> {
  let child: ChildProcess | undefined;
  // A terminal signals the host too, and to most hosts a second Ctrl-C means quit.
  const onTerminal = [0, 1, 2].some(isatty);
  const pass = (signal: NodeJS.Signals): void => {
    if (!onTerminal || !FROM_KEYBOARD.includes(signal)) child?.kill(signal);
  };
  // Listening comes first, so that no signal ends kitbag alone.
  for (const signal of SIGNALS) process.on(signal, pass);
  try {
    child = spawn(...commandLine(program, args), { cwd, env: { ...inherited, ...env }, stdio: "inherit" });
    const [code, signal] = await once(child, "exit");
    return { code, signal };
  } catch (cause) {
    throw notStarted(program, cause);
  } finally {
    for (const signal of SIGNALS) process.off(signal, pass);
  }
}

/** Runs the host on this process's own input and output, passing signals on until it ends. */
export async function startHost(plan: LaunchPlan, inherited: Environment = process.env): Promise<HostEnding> {
  try {
    writeFolder(plan.folder);
    return await spawnAndWait(plan, inherited);
  } finally {
    releaseFolder(plan.folder);
  }
}
