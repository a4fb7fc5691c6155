import { setMaxListeners } from "node:events";
import { constants } from "node:os";
import { ENDING_SIGNALS } from "../base/signals.js";
import type { Terminal } from "./terminal.js";

/**
 * Hosts and servers run in process groups of their own, which a Ctrl-C does not reach, so kitbag stays to end them.
 * The signal's reason is the name of the first that arrived.
 */
function interruption(controller = new AbortController()): AbortSignal {
  // Each of many agents listens.
  setMaxListeners(0, controller.signal);
  for (const name of ENDING_SIGNALS) process.on(name, () => controller.abort(name));
  return controller.signal;
}

const arrived = ({ reason }: AbortSignal): NodeJS.Signals | undefined => ENDING_SIGNALS.find((name) => name === reason);
const exitCodeOf = (name: NodeJS.Signals): number => 128 + constants.signals[name];

/** The same, but a command that then fails exits with the code that callers expect of that signal. */
export function codedInterruption(controller: AbortController): void {
  const signal = interruption(controller);
  process.once("exit", () => {
    const name = arrived(signal);
    if (name) process.exitCode &&= exitCodeOf(name);
  });
}

/** The same, but once the command has tidied up and printed, kitbag dies of the signal, so that a shell's loop ends too. */
export function fatalInterruption(terminal?: Terminal): AbortSignal {
  const signal = interruption();
  // An open question would otherwise outlast the signal.
  if (terminal?.interactive) signal.addEventListener("abort", () => process.stdin.emit("end"));
  process.once("exit", () => {
    const name = arrived(signal);
    if (!name) return;
    process.exitCode = exitCodeOf(name);
    process.removeAllListeners(name);
    if (process.platform !== "win32") process.kill(process.pid, name);
  });
  return signal;
}
