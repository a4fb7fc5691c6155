import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { classify } from "../../../src/workflow/classify/classify.js";
import { RISKS, raiseRisk } from "../../../src/workflow/classify/levels.js";

const MEASURES = ["kind", "complexity", "risk", "frontend"];

/** The tasks and their labels are model-written. Gives how many there are, and where the rules disagree. */
function judge(file) {
  const rows = readFileSync(new URL(file, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .slice(1);
  const misses = rows.flatMap((row) => {
    const labels = row.split("\t");
    const found = classify({ task: labels[4], changes: [] });
    const answers = { ...found, frontend: found.frontend ? "yes" : "no" };
    return MEASURES.filter((measure, at) => answers[measure] !== labels[at]).map((measure) => [measure, labels[4]]);
  });
  return { tasks: rows.length, misses };
}

const worded = (task) => classify({ task, changes: [] });
const file = (path, added = 1, removed = 0) => ({ path, added, removed });
const changing = (...changes) => classify({ task: "Fix it", changes });

describe("by wording", () => {
  test("the tasks that the rules were written on get their labels, but for these", () => {
    expect(judge("tasks.tsv")).toEqual({
      tasks: 124,
      misses: [
        ["risk", "Migrate the database from MySQL to Postgres"],
        ["risk", "Two workers occasionally pick up the same job"],
        ["frontend", "Users should be able to pin conversations to the top of the inbox view"],
        ["complexity", "Implement a plugin API so third parties can add their own formats"],
        ["risk", "Implement a plugin API so third parties can add their own formats"],
        ["frontend", "Add real-time collaborative editing to the notes editor"],
        ["complexity", "Delete the deprecated formatLegacy helper"],
      ],
    });
  });

  // Fitting a rule to one of these would void the figures. Move the file into the other, and write new ones.
  test("the docs give the agreement on tasks that were written afterwards", () => {
    const page = readFileSync(new URL("../../../docs/classification.md", import.meta.url), "utf8");
    const { tasks, misses } = judge("later-tasks.tsv");
    const agreed = MEASURES.map((measure) => tasks - misses.filter(([missed]) => missed === measure).length);
    expect(page).toContain(`| Written afterwards | ${[tasks, ...agreed].join(" | ")} |`);
  });

  test.each([
    ["Fix 404 page", "bugfix"],
    ["Add 3 tests for the crash", "feature"],
    ["[APP-12] Review the parser", "review"],
    ["billing: rename total to sum", "refactor"],
    ["\ufeff  PLEASE FIX\r\nthe parser ", "bugfix"],
    ["Export doesn’t work", "bugfix"],
    ["Evaluate two parsers, then implement the better one", "feature"],
    ["Research tab crashes on load", "bugfix"],
    ["Explore page shows wrong results", "bugfix"],
    ["Review requests are not sent", "bugfix"],
    ["Audit logging for admin actions", "feature"],
    ["Evaluate whether Bun is faster", "spike"],
    ["Review what is staged", "review"],
    ["", "feature"],
    ["修复登录", "feature"],
  ])("%j is a %s", (task, kind) => {
    expect(worded(task).kind).toBe(kind);
  });

  test.each([
    ["Fix the README about login", "low"],
    ["Fix the auth bypass described in the README", "high"],
    ["Fix the README and remove the password check", "high"],
  ])("%j is of %s risk", (task, risk) => {
    expect(worded(task).risk).toBe(risk);
  });

  test("a kind that was asked for sets the usual complexity", () => {
    const task = "Rounding of totals";
    expect(classify({ task, changes: [], kind: "bugfix" })).toMatchObject({ kind: "bugfix", complexity: "trivial" });
    expect(classify({ task, changes: [], kind: "release" })).toEqual(worded(task));
  });
});

describe("by changes", () => {
  test("every measure has its reasons", () => {
    const changes = [file("src/auth/LoginForm.tsx", 120, 40), file("db/migrations/004.sql", 9)];
    expect(classify({ task: "Add passkeys", changes })).toEqual({
      kind: "feature",
      complexity: "bounded",
      risk: "critical",
      frontend: true,
      reasons: {
        kind: ['the task says "add"'],
        complexity: ["169 lines changed in 2 files"],
        risk: [
          'the task says "passkeys" and src/auth/LoginForm.tsx changed (security)',
          "db/migrations/004.sql changed (stored data)",
          "169 lines changed",
          "code changed and no test was written",
        ],
        frontend: ["src/auth/LoginForm.tsx changed"],
      },
    });
  });

  test.each([
    [
      "high",
      ["src/auth.ts", "src/useAuth.ts", "JWTParser.java", "lib/OAuthClient.rb", ".env.production", "db/migrate/1.rb"],
    ],
    ["medium", [".github/workflows/test.yml", "Dockerfile", "api/user.proto", "src/lock.ts", ".kitbag/verify.toml"]],
    ["low", ["src/author.ts", "src/AuthorList.ts", "src/block.ts", "src/tokenizer.ts", "src/circle.ts", "src/env.ts"]],
    ["low", ["docs/auth.md", "test/auth.test.ts", "yarn.lock", "package-lock.json", ".env.example"]],
  ])("risk is %s for each of %j", (risk, paths) => {
    expect(paths.filter((path) => changing(file(path)).risk !== risk)).toEqual([]);
  });

  test("a test that is cut or deleted calls for a review, and one that is edited does not", () => {
    expect(changing(file("test/cart.test.ts", 0, 5), file("test/tax.test.ts", 9))).toMatchObject({
      risk: "medium",
      reasons: { risk: ["tests were cut from test/cart.test.ts"] },
    });
    expect(changing(file("test/cart.test.ts", 5, 5)).risk).toBe("low");
  });

  test("taking lines from a test, or moving a file away, counts for its area", () => {
    expect(changing(file("test/auth.test.ts", 0, 5)).risk).toBe("high");
    expect(changing({ ...file("src/misc.ts", 0), from: "src/auth.ts" }).risk).toBe("high");
  });

  test.each([
    [2, 30, "trivial", "low"],
    [3, 3, "bounded", "low"],
    [1, 150, "bounded", "low"],
    [1, 151, "bounded", "medium"],
    [1, 251, "substantial", "medium"],
    [6, 6, "substantial", "low"],
    [16, 16, "architectural", "medium"],
    [9, 801, "architectural", "high"],
  ])("%i files with %i lines are %s and of %s risk", (files, lines, complexity, risk) => {
    const changes = Array.from({ length: files }, (_, at) => file(`src/f${at}.ts`, at === 0 ? lines - files + 1 : 1));
    expect(changing(...changes)).toMatchObject({ complexity, risk });
  });

  test("lock files, generated files and the workflow's documents add nothing", () => {
    const paths = ["pnpm-lock.yaml", "go.sum", "dist/app.css", "a.min.js", "a.pb.go", "app/.kitbag/work/1f/plan.md"];
    expect(changing(...paths.map((path) => file(path, 5000)))).toEqual(worded("Fix it"));
  });
});

test("risk only rises, and takes its reasons along", () => {
  const at = (risk, task) => ({ ...worded(task), risk, reasons: { ...worded(task).reasons, risk: [risk] } });
  for (const [first, earlier] of RISKS.entries()) {
    for (const [second, measured] of RISKS.entries())
      expect(raiseRisk(at(earlier, "Fix it"), at(measured, "Add it"))).toEqual(
        at(RISKS[Math.max(first, second)], "Fix it"),
      );
  }
});
