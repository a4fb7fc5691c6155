// Times `kitbag report` against `kitbag audit`, and then its page in Chromium, at 1,000 and 10,000 skills.
// Usage: npm run build && node bench/report.mjs [corpus folder]
import { execFileSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { corpusSkills, generatedSkills } from "./skills.mjs";
import { BIN, median, scratchFolder, write } from "./timing.mjs";

const SIZES = [1000, 10_000];
const RUNS = 5;
const BROWSER = process.env.BROWSER_PATH ?? "/usr/bin/chromium";
const [corpus] = process.argv.slice(2);

async function medianOfRuns(measure) {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure());
  return median(times);
}

async function clockMs(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Unlike the clock, this hardly depends on what else the machine is doing. */
function processorMs(command, options) {
  const said = execFileSync("sh", ["-c", '"$@" >/dev/null 2>&1 && times', "sh", ...command], options);
  const ofChildren = [...String(said).matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return ofChildren.reduce((sum, [, minutes, seconds]) => sum + minutes * 60_000 + seconds * 1000, 0);
}

/** Runs in the page: types a letter at a time, and gives the slowest key, with its layout. */
function slowestKey() {
  const search = document.querySelector("#search");
  const times = [..."test data"].map((_, at, letters) => {
    const start = performance.now();
    search.value = letters.slice(0, at + 1).join("");
    search.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.getBoundingClientRect();
    return performance.now() - start;
  });
  return Math.max(...times);
}

async function measure(scratch, size) {
  const [home, cwd, out] = ["home", "project", "report.html"].map((name) => join(scratch, name));
  const env = { HOME: home, PATH: "/usr/bin:/bin" };
  for (const { id, files } of corpus ? corpusSkills(corpus, size) : generatedSkills(size)) {
    for (const [name, text] of Object.entries(files)) write(join(home, ".claude/skills", id, name), text);
  }
  execFileSync("git", ["init", "--quiet", cwd], { env });
  const kitbag = (...args) => processorMs([process.execPath, BIN, ...args], { cwd, env });
  // The index is there in any library that is in use.
  kitbag("match", "index");

  const figures = { "first audit, CPU ms": kitbag("audit", "--fail-on", "none") };
  figures["later audit, CPU ms"] = kitbag("audit", "--fail-on", "none");
  rmSync(join(home, ".cache/kitbag/findings"), { recursive: true });
  figures["first report, CPU ms"] = kitbag("report", "--out", out);
  figures["later report, CPU ms"] = kitbag("report", "--out", out);
  figures["page, KiB"] = statSync(out).size / 1024;
  const browser = await chromium.launch({
    executablePath: BROWSER,
    env,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  try {
    const page = await browser.newPage();
    const open = async () => {
      await page.goto(pathToFileURL(out).href);
      await page.waitForSelector("#rows tr");
    };
    figures["opening, ms"] = await medianOfRuns(() => clockMs(open));
    figures["slowest key, ms"] = await medianOfRuns(() => page.evaluate(slowestKey));
  } finally {
    await browser.close();
  }
  return figures;
}

const columns = [];
for (const size of SIZES) columns.push(await measure(scratchFolder(), size));
const [small, large] = columns;
console.log(`| Skills | ${SIZES.join(" | ")} | Ratio |\n|---|--:|--:|--:|`);
for (const name of Object.keys(small)) {
  const cells = [small[name].toFixed(0), large[name].toFixed(0), (large[name] / small[name]).toFixed(1)];
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
