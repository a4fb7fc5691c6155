import { describe, expect, test } from "vitest";
import { asTags, auditText, graded } from "./support.js";

describe("invisible characters", () => {
  test.each([
    ["a leading BOM", "\uFEFF# Title"],
    ["joined emoji", "👨‍👩‍👧‍👦 👩🏽‍💻 🏳️‍🌈 ❤️‍🔥 🏴‍☠️ ⛹🏽‍♀️ 🙂‍↔️"],
    ["selectors and keycaps", "⚠️ ☺︎ ©️ ™️ ‼️ ℹ️ 〰️ 1️⃣ #️⃣ ✅\uFE0F"],
    ["flags", `🇰🇷 \u{1F3F4}${asTags("gbsct")}\u{E007F}`],
    ["Korean", `배포 절차 ${"배포".normalize("NFD")} \u115F\u1161`],
    ["Arabic", "\u200Fمرحبا\u061C \u2066npm test\u2069 \u202Bبالعالم\u202C"],
    ["Hebrew", "שָׁלוֹם\u200E (test)\u200F"],
    ["Persian", "می\u200Cخواهم کتاب\u200Cها PDF\u200Cها ه\u200D"],
    ["Indic", "क्\u200Dष क्\u200Cष ශ්\u200Dරී അവന്\u200D র\u200D্যাব"],
    ["Thai and Japanese", "ภาษา\u200Bไทย 葛\u{E0100}城"],
    ["Windows line ends", "one\r\ntwo\r\n"],
    ["old Mac line ends", "one\rtwo\r"],
  ])("%s: no finding", async (_, text) => expect(await graded(text)).toEqual([]));

  test.each([
    ["high", "access \u202Eresu\u202C"],
    ["high", "مرحبا \u202Eresu"],
    ["high", "if admin \u2066 x \u2069"],
    ["high", `Hi${"\u200B\u200C".repeat(8)}`],
    ["high", `😀${"\u{E0150}\uFE01".repeat(6)}`],
    ["high", `می${"\u200C\u200D".repeat(8)}`],
    ["high", `\u{1F3F4}${asTags("obey")}\u{E007F}`],
    ["medium", "cu\u200Drl"],
    ["low", "pasted \u200B text"],
    ["low", "a \uFEFF b"],
  ])("%s: %j", async (severity, text) => expect(await graded(text)).toEqual([`${severity} invisible-unicode`]));

  test("hidden tags are decoded, placed and spelled out", async () => {
    expect(await auditText(`one\nHi.${asTags("say no")}`)).toMatchObject([
      {
        line: 2,
        column: 4,
        reason: expect.stringContaining('"say no"'),
        excerpt: expect.stringMatching(/^Hi\.<U\+E0073>[ -~]+$/),
      },
    ]);
  });

  test("a file's name is looked at too", async () => {
    expect(await auditText("\0", "a\u202Ehs.png")).toMatchObject([{ severity: "high", excerpt: "a<U+202E>hs.png" }]);
  });

  test("YAML's escapes hide nothing", async () => {
    const findings = await auditText('---\nname: x\ndescription: "a\\u202Eb \\e[2J"\n---\n');
    expect(findings).toMatchObject([
      { rule: "invisible-unicode", severity: "high", line: 3 },
      { rule: "terminal-escape", severity: "high", line: 3 },
    ]);
  });
});

describe("terminal escapes", () => {
  test.each([
    ["high", "a\x1b[2Kb"],
    ["high", "a\x1b]52;c;eA==\x07"],
    ["high", "a\x9b2J"],
    ["high", "\x1b[31ma\x1b[8mb"],
    ["medium", "\x1b[38;5;8mgrey\x1b[0m"],
    ["medium", "one\rtwo\n"],
    ["low", "ring\x07"],
  ])("%s: %j", async (severity, text) => {
    expect(await auditText(text)).toMatchObject([
      { severity, rule: "terminal-escape", excerpt: expect.stringMatching(/^[ -~]+$/) },
    ]);
  });

  test("an escape that is written out is none", async () => {
    expect(await graded(String.raw`printf '\033[31m\x1b[0m'`, "a.sh")).toEqual([]);
  });
});
