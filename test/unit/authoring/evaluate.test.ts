import { describe, expect, test } from "vitest";
import { evaluate } from "../../../src/authoring/evaluate.js";
import { readTaskFile } from "../../../src/authoring/task-file.js";
import { codes, sandbox } from "../../support/sandbox.js";
import { skill, tempTree } from "../../support/tree.js";

const home = {
  ".claude/skills/kafka/SKILL.md": skill("kafka", { description: "Kafka topics and brokers." }),
  ".claude/skills/queues/SKILL.md": skill("queues", { description: "Queues and topics." }),
  ".claude/skills/secret/SKILL.md": skill("secret", { extra: "disable-model-invocation: true" }),
};
const score = (text, options) =>
  evaluate("tasks", { ...sandbox({ home, project: { tasks: text } }).options, ...options });

describe("scores", () => {
  const table =
    "kafka\t-\tkafka brokers\nqueues\t-\tkafka topics\nqueues\t-\tkafka topic\nqueues\t-\tzebra\n-\t-\tthanks\n-\t-\tbrokers\n";

  test("each measure, and the confusions with the commonest first", async () => {
    expect(await score(table)).toMatchObject({
      passed: true,
      positives: 4,
      hitAt1: 0.25,
      mrrAt10: 0.5,
      recallAt10: 0.75,
      negatives: 2,
      falseMatches: 0.5,
      sources: [],
      confusions: [
        { expected: ["queues"], got: "kafka", lines: [2, 3] },
        { expected: ["queues"], got: null, lines: [4] },
        { expected: [], got: "kafka", lines: [6] },
      ],
      misses: [{ rank: 2 }, { rank: 2 }, { rank: null, task: "zebra" }, { line: 6 }],
      diagnostics: [],
    });
  });

  test("a threshold is met exactly, or missed with a message", async () => {
    expect((await score(table, { minHit: 0.25, minMrr: 0.5, minRecall: 0.75, maxFalse: 0.5 })).passed).toBe(true);
    expect(await score(table, { minHit: 0.3, maxFalse: 0 })).toMatchObject({
      passed: false,
      diagnostics: [
        { message: "Hit@1 is 25.0%, below 30.0%" },
        { message: "The share of false matches is 50.0%, above 0.0%" },
      ],
    });
    expect((await score("-\t-\tthanks", { minHit: 0 })).passed).toBe(false);
    await expect(score(table, { minHit: 70 })).rejects.toMatchObject({ code: "THRESHOLD_INVALID" });
  });

  test("JSON Lines may expect several skills, avoid one, and name a source", async () => {
    const rows = [
      { source: "a", task: "kafka brokers", gold: ["kafka", "queues"] },
      { source: "b", task: "kafka topics", gold: [], avoid: ["queues"] },
      { source: "b", task: "kafka topics", gold: [], avoid: ["kafka"] },
    ];
    expect(await score(rows.map((row) => JSON.stringify(row)).join("\r\n"))).toMatchObject({
      sources: [
        { source: "a", hitAt1: 1, recallAt10: 0.5, falseMatches: null },
        { source: "b", hitAt1: null, negatives: 2, falseMatches: 0.5 },
      ],
      confusions: [{ avoid: ["kafka"], got: "kafka", lines: [3] }],
    });
  });

  test("ids that can never rank are named once, and count as misses", async () => {
    const result = await score("kafak\tbrokers\nkafak\tkafka\nsecret\tsecret\n@operator/kafka\tbrokers");
    expect(result).toMatchObject({ hitAt1: 0.25, unknownIds: ["kafak"] });
    expect(codes(result.diagnostics)).toEqual(["SKILL_NOT_FOUND", "SKILL_HIDDEN"]);
    expect(result.diagnostics[0]).toMatchObject({ line: 1, hint: "Did you mean kafka?" });
    expect((await score("kafka\tbrokers", { builtInOnly: true })).unknownIds).toEqual(["kafka"]);
  });
});

describe("the file", () => {
  const read = (text) => readTaskFile(`${tempTree({ tasks: text })}/tasks`);

  test.each([
    ["typed", 'a\tdebug\t"x" fails, often\n-\t-\thi\n'],
    ["from Windows", '\uFEFFa\tDebug\t"""x"" fails, often"\t\r\n\t\t\r\n-\t\thi\t\r\n'],
    ["with comments and no phase", '# My tasks\n a \t debug \t"x" fails, often\n\n-\thi'],
    [
      "under a title and a header",
      'Tasks\t\t\n\nTask\tNote\tExpected ID\tPhase\n"x" fails, often\tnew\ta\tdebug\nhi\t\t-\n',
    ],
    ["with commas", 'a,debug,"x" fails, often\n-,-,hi'],
    ["with semicolons", 'expected;phase;task\ra;debug;"""x"" fails, often"\r-;;hi\r'],
  ])("%s", (_, text) => {
    expect(read(text)).toMatchObject([
      { expected: ["a"], phase: "debug", task: '"x" fails, often' },
      { expected: [], phase: undefined, task: "hi" },
    ]);
  });

  test("a cell may hold several ids, or several lines", () => {
    expect(read('a, b !c\t-\t"one\ntwo"\n!a\t-\tthree')).toMatchObject([
      { line: 1, expected: ["a", "b"], avoid: ["c"], task: "one\ntwo" },
      { line: 3, expected: [], avoid: ["a"] },
    ]);
  });

  test.each([
    ["a\t-\tx\na\ttset\tx", 2, '"tset" is no phase'],
    ["a\tdebug", 1, "The row has no task"],
    ["a\t-", 1, "The row has no task"],
    ["a debug spaces only", 1, "The row has no task"],
    ["\t-\tx", 1, "The row has no expected id"],
    ['{"task":"x","gold":[]}\n{"task":', 2, "The line is not valid JSON"],
    ['{"task":"x"}', 1, expect.stringContaining("gold")],
    ["# nothing\n", undefined, "The file has no tasks"],
  ])("%j is refused", (text, line, message) => {
    expect(() => read(text)).toThrow(expect.objectContaining({ code: "TASK_FILE_INVALID", line, message }));
  });

  test("a folder is named as one", () => {
    const refusal = { message: "This is a folder", hint: expect.stringContaining("Give a file of tasks") };
    expect(() => readTaskFile(tempTree())).toThrow(expect.objectContaining(refusal));
  });
});
