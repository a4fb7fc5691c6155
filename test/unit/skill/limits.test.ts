import { truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { validate } from "../../../src/index.js";
import { skill } from "../../support/tree.js";
import { read, readHome, skillsHome } from "./reading.js";

const KiB = 1024;
const MiB = 1024 * KiB;
const description = (length) => ({ "x/SKILL.md": skill("x", { description: "🎒".repeat(length) }) });
const body = (bytes, fields) => ({ "x/SKILL.md": skill("x", { body: "a".repeat(bytes), fields }) });
const file = (bytes) => ({ "x/SKILL.md": skill("x").padEnd(bytes, "\n") });
const resources = (sizes) => ({
  "x/SKILL.md": skill("x"),
  ...Object.fromEntries(sizes.map((size, n) => [`x/${n}`, "a".repeat(size)])),
});
const files = (amount) => resources(Array(amount).fill(0));
const errors = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code);

describe("the default limits", () => {
  test.each([
    ["description", description, 8192],
    ["body", body, 512 * KiB],
    ["file", file, MiB],
  ])("allow a %s of exactly the limit and no more", async (_, make, limit) => {
    expect((await read(make(limit))).ids).toEqual(["x"]);
    expect(await read(make(limit + 1))).toMatchObject({ ids: [], problems: ["error LIMIT_EXCEEDED x/SKILL.md"] });
  });

  test.each([
    [[32 * MiB + 1], "0 has 33,554,433 bytes, over the limit of 33,554,432 bytes"],
    [[...Array(4).fill(32 * MiB), 1], "The bundle has 134,217,729 bytes, over the limit of 134,217,728 bytes"],
    [Array(5001).fill(0), "The bundle is over the limit of 5,000 files"],
  ])("refuse too large a bundle (%#)", async (sizes, message) => {
    const home = skillsHome(files(sizes.length));
    for (const [n, size] of sizes.entries()) if (size) truncateSync(`${home.folder}/x/${n}`, size);
    expect((await readHome(home)).diagnostics).toMatchObject([{ message: `Skill x was refused. ${message}` }]);
  });

  test("warn of a body over 32 KiB", async () => {
    expect((await read(body(32 * KiB))).problems).toEqual([]);
    expect((await read(body(32 * KiB + 1))).problems).toEqual(["warning INSTRUCTIONS_LONG x/SKILL.md"]);
  });

  test("hold a skill to its own budget", async () => {
    expect((await read(body(10, { "context-budget-bytes": 10 }))).ids).toEqual(["x"]);
    expect(errors(await read(body(11, { "context-budget-bytes": 10 })))).toEqual(["OVER_OWN_BUDGET"]);
  });

  test("are the operator's to change", async () => {
    const config = JSON.stringify({ version: 1, limits: { descriptionCharacters: 9000 } });
    expect((await read(description(9000), { ".config/kitbag/config.json": config })).ids).toEqual(["x"]);
  });
});

describe("the strict limits", () => {
  const stack = (bytes) => ({
    "x/SKILL.md": skill("x", { body: "a".repeat(bytes - 28 * KiB), fields: { dependencies: "a, b, c, d" } }),
    ...Object.fromEntries([..."abcd"].map((id) => [`${id}/SKILL.md`, skill(id, { body: "a".repeat(7 * KiB) })])),
  });

  test.each([
    ["description", description, 1024, ["LIMIT_EXCEEDED", "SPEC_VALUE"]],
    ["file", file, 32 * KiB],
    ["body", body, 8 * KiB],
    ["declared budget", (bytes) => body(1, { "context-budget-bytes": bytes }), 8 * KiB],
    ["dependency stack", stack, 32 * KiB],
    ["resource", (bytes) => resources([bytes]), 64 * KiB],
    ["bundle", (bytes) => resources([...Array(4).fill(60 * KiB), bytes - 240 * KiB]), 256 * KiB],
    ["number of files", files, 64],
  ])("bind the %s under --strict only", async (_, make, limit, codes = ["LIMIT_EXCEEDED"]) => {
    const check = async (amount, strict) => errors(await validate({ ...skillsHome(make(amount)).options, strict }));
    expect([await check(limit, true), await check(limit + 1, true), await check(limit + 1, false)]).toEqual([
      [],
      codes,
      [],
    ]);
  });

  test("bind the listing of all the skills together", async () => {
    const many = Array.from({ length: 33 }, (_, n) => [
      `s${n}/SKILL.md`,
      skill(`s${n}`, { description: "a".repeat(1000) }),
    ]);
    const { options } = skillsHome(Object.fromEntries(many));
    expect(errors(await validate({ ...options, strict: true }))).toEqual(["LISTING_TOO_LARGE"]);
  });
});
