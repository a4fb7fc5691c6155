import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { skill } from "../support/tree.js";

test("eval prints the scores and the confusions, and fails below a threshold", async () => {
  const { kitbag, json } = sandbox({
    home: { ".claude/skills/kafka/SKILL.md": skill("kafka", { description: "Topics and brokers." }) },
    project: { "tasks.tsv": "kafka\t-\tadd brokers\nkafka\t-\tzebra\n-\t-\tthanks\n" },
  });
  expect(await kitbag("eval", "tasks.tsv", "--min-hit", "50%")).toMatchObject({
    status: 0,
    stderr: "",
    stdout: [
      "SOURCE  TASKS  HIT@1  MRR@10  RECALL@10  NEGATIVES  FALSE\n",
      "all     2      50.0%  50.0%   50.0%      1          0.0%\n",
      "\n",
      "EXPECTED  GOT      TIMES  FIRST AT\n",
      "kafka     nothing  1      line 2: zebra\n",
    ].join(""),
  });
  for (const share of ["0.6", "60"]) {
    expect(await json("eval", "tasks.tsv", "--min-hit", share)).toMatchObject({
      status: 1,
      passed: false,
      diagnostics: [{ message: "Hit@1 is 50.0%, below 60.0%" }],
    });
  }
  expect((await kitbag("eval", "tasks.tsv", "--min-hit", "most")).status).toBe(2);
});
