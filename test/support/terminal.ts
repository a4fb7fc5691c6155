import { findOnPath } from "../../src/base/environment.js";
import { shellWord } from "../../src/base/text.js";
import { CLI, run } from "./sandbox.js";

export const kitbagLine = (args) => [process.execPath, CLI, ...args].map(shellWord).join(" ");

/** Runs a shell's line on a real pseudo-terminal. `started` gets the child, whose stdin is the keyboard. */
export function runOnTerminal(box, line, { env = {}, started }) {
  const args = process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qec", line, "/dev/null"];
  const options = { cwd: box.project, env: { ...box.env, TERM: "xterm", ...env }, stdio: "pipe", started };
  return run(findOnPath("script", process.env), args, options);
}

/** For `started`. Each step is a text to wait for, and the keys to type once it has appeared. */
export function typing(steps) {
  return (child) => {
    const left = [...steps];
    let unread = "";
    child.stdout.on("data", (text) => {
      unread += text;
      if (left.length === 0 || !unread.includes(left[0][0])) return;
      unread = "";
      child.stdin.write(left.shift()[1]);
    });
  };
}
