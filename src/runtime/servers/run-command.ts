import { spawn } from "node:child_process";
import { once } from "node:events";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Hosts kill the launcher about two seconds after asking it to stop. The server must be gone by then. */
const GRACE_MS = 1500;

/** Runs the server on the launcher's own input and output, and ends as it ends. Rejects if it cannot start. */
export async function runCommand(command: string, args: string[], env: Record<string, string>): Promise<void> {
  const pass = (signal: NodeJS.Signals): void => {
    child.kill(signal);
    setTimeout(() => child.kill("SIGKILL"), GRACE_MS).unref();
  };
  // Listening comes first, so that no signal ends the launcher alone.
  for (const signal of SIGNALS) process.on(signal, pass);
  const child = spawn(command, args, { env, stdio: "inherit", windowsHide: true });
  const [code, signal] = await once(child, "exit").finally(() => {
    for (const signal of SIGNALS) process.off(signal, pass);
  });
  process.exitCode = code ?? 1;
  if (signal) process.kill(process.pid, signal);
}
