// The work of scripts/record-release.mjs. It runs under vitest, since the sandbox and the scripted model need a test.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT } from "../support/sandbox.js";
import { cliOf } from "./cli.js";
import { journey } from "./journey.js";
import { freeze, RELEASES, unpack, withoutPlaces } from "./releases.js";
import { LAUNCHER, STORIES, tell } from "./stories.js";
import { surface } from "./surface.js";
import { readViews } from "./views.js";

/** A line for each entry of each section, so that a diff names what changed. */
function spread(value, depth = 2) {
  if (depth === 0 || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return JSON.stringify(value, null, 1);
  const entries = Object.entries(value).map(([key, one]) => `${JSON.stringify(key)}: ${spread(one, depth - 1)}`);
  return `{\n${entries.join(",\n")}\n}`;
}

/** A record holds no one else's code, so its launcher goes without the library that only remote servers need. */
async function withOwnCodeOnly(work) {
  const launcher = readFileSync(LAUNCHER, "utf8");
  writeFileSync(LAUNCHER, launcher.replace(/^(\/\/ node_modules\/.*?(?=^\/\/ src\/)|\/\*\n.*)/gms, ""));
  try {
    return await work();
  } finally {
    writeFileSync(LAUNCHER, launcher);
  }
}

async function storedFiles() {
  const box = await journey();
  const views = withoutPlaces(await readViews(cliOf(box)), box);
  return { recordedAt: new Date().toISOString(), files: freeze(box), views };
}

test("record", { timeout: 600_000 }, async () => {
  const stored = await withOwnCodeOnly(storedFiles);
  const text = JSON.stringify(stored, (key, value) => (key === "gzip" ? unpack(value).toString() : value));
  const foreign = [CHECKOUT, `${tmpdir()}/`, `@${hostname()}`, "node_modules/"];
  expect(foreign.filter((word) => text.includes(word))).toEqual([]);

  const printed = {};
  for (const story of Object.keys(STORIES)) printed[story] = await tell(story, stored);
  const record = { surface: await surface(), printed, stored };

  const folder = join(RELEASES, process.env.RELEASE);
  mkdirSync(folder, { recursive: true });
  for (const [name, value] of Object.entries(record)) writeFileSync(join(folder, `${name}.json`), `${spread(value)}\n`);
});
