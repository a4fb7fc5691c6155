// Loaded before a timed program. Writes its peak resident size, in kilobytes, to descriptor 3.
const { readFileSync, writeSync } = require("node:fs");

// On Linux, maxRSS starts at the size of the parent process.
const peak = () =>
  process.platform === "linux"
    ? /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]
    : String(process.resourceUsage().maxRSS);

process.on("exit", () => writeSync(3, peak()));
