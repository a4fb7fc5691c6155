import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTermReader } from "../../../src/match/term-reader.js";
import { wordTerm } from "../../../src/match/terms.js";
import { isStopWord, wordsOf } from "../../../src/match/words.js";
import { idsOf, rankerOf } from "./support.js";

const TEAM = {
  "release-notes": "Write release notes from the commits since the last tag.",
  "flaky-test": "Find and fix a test that fails at random. Use when a retry makes it pass.",
  "deploy-staging": "Deploy a branch to the staging cluster, or roll it back.",
  "db-migration": "Plan a Postgres schema migration that needs no downtime.",
  "code-review": "Review a pull request line by line, and comment on each problem.",
  proofread: "Fix typos and grammar in documentation. Continue until the text is good.",
  incident: { description: "Run an outage call and write the postmortem.", instructions: "Thanks go to the world." },
  "api-design": "Design REST endpoints, pagination and error formats.",
  profiling: { description: "Profile a slow service.", instructions: "Time it, then bake the flame graph." },
  onboarding: "Set up a new laptop, and iron out problems with the tools that the team uses.",
};

/** The team's skills among thousands that use the same small talk, each with a subject of its own. */
const crowd = Array.from({ length: 4000 }, (_, n) => [
  `tool${n}`,
  {
    description: `Operate tool${n} for job${n % 97}${n % 50 === 0 ? ", and continue to fix each line" : ""}.`,
    instructions: `Good work. ${["Capital letters.", "Bread crumbs.", "Win a cup."][n % 300] ?? ""}`,
  },
]);
const team = rankerOf(TEAM);

describe.each([
  [10, team],
  [4010, rankerOf({ ...TEAM, ...Object.fromEntries(crowd) })],
])("among %i skills", (_, match) => {
  test.each([
    "thanks",
    "continue",
    "yes do that",
    "fix the typo on line 3",
    "looks good, go ahead",
    "how do I iron my linen shirt?",
    "what is the capital of France?",
    "how do I bake sourdough bread?",
    "who won the world cup in 1998?",
    "고마워요",
    "谢谢",
    "",
  ])("%j matches nothing", (task) => {
    expect(match(task)).toEqual([]);
  });

  test.each([
    ["draft the release notes for 2.4", "release-notes"],
    ["this test is flaky on CI", "flaky-test"],
    ["can you deploy my branch to staging?", "deploy-staging"],
    ["I need to migrate the schema without downtime", "db-migration"],
  ])("%j gets one hint", (task, id) => {
    expect(idsOf(match(task).filter(({ confident }) => confident))).toEqual([id]);
  });

  test("a search for one word finds it even in a body, but gives no hint", () => {
    expect(match("flame")).toMatchObject([{ id: "profiling", reasons: ["body: flame"], confident: false }]);
  });
});

describe("what a skill is not for", () => {
  const attracts = (fields) => {
    const match = rankerOf({ sheets: { description: "Edit spreadsheets.", ...fields } });
    return { invoices: match("invoices").length > 0, pivots: match("pivots").length > 0 };
  };

  test.each([
    "Not for invoices.",
    "NOT FOR: receipts, e.g. invoices.",
    "Do not use when the user has invoices.",
    "Don’t use this skill for\ninvoices.",
    "It should not be used for invoices.",
    "Never trigger on invoices.",
    "Does not handle invoices.",
    "For invoices, see billing.",
    "For invoices, use the billing-run skill.",
    "With invoices, use billing instead.",
    "Do NOT use with invoices.",
    "Should not trigger for invoices.",
    "It isn't meant for memos, etc. or invoices.",
    "Sorts rows, but not invoices.",
    "Sorts anything except invoices.",
    "Excludes invoices.",
    "Does not support invoices.",
    "Invoices are out of scope.",
    "For invoices use billing.",
    "When the user has invoices, use billing-run (it is faster).",
    "Use `billing-run` for invoices.",
    "Invoices are handled by the billing skill.",
    "Invoices → billing-run.",
    "invoices は対象外です。",
    "不适用于 invoices。",
    "invoices には使用しない。",
    "invoices 에는 사용하지 않는다.",
  ])("%j is left out, and what follows it stays", (sentence) => {
    expect(attracts({ description: `Edit sheets. ${sentence} Makes pivots.` })).toEqual({
      invoices: false,
      pivots: true,
    });
  });

  test.each([
    "Do not use this for invoices.\nMake pivots.",
    "## When not to use\n- Invoices\n### More\n```\ninvoices\n```\n## Steps\nMake pivots.",
    "**Do NOT use for:**\n\n- Invoices\n\nMake pivots.",
    "Make pivots.\n## Related skills\n- billing: invoices",
    "```sh\n## not for production\n```\nMake pivots, not for invoices.",
  ])("%j is left out of a body", (instructions) => {
    expect(attracts({ instructions })).toEqual({ invoices: false, pivots: true });
  });

  test.each([
    "Use when invoices do not add up in pivots.",
    "Use pivots instead of formulas for invoices.",
    "For invoices, use this skill and its pivots.",
    "Use for invoices and pivots.",
    "Makes not only pivots, but also invoices.",
    "Use when pivots cannot handle invoices.",
    "For invoices, use this skill's built-in pivots.",
    "Makes pivots of invoices; for mail, see letters.",
  ])("%j excludes neither", (description) => {
    expect(attracts({ description })).toEqual({ invoices: true, pivots: true });
  });
});

describe("a task that has both what a skill is for and what it is not for", () => {
  const refusing = {
    "deploy-staging": "Deploy the app to staging. Not for production deploys.",
    "pg-tuning": "Tune slow Postgres queries. For MySQL use mysql-tuning.",
    review: "Review (not for documents or prose) code changes.",
    translate: "문서를 번역합니다. 계약서에는 사용하지 마세요.",
  };
  const siblings = {
    ship: "Ship a release to production.",
    "mysql-tuning": "Tune MySQL.",
    proofread: "Proofread documents and prose.",
    contracts: "계약서를 검토합니다.",
  };
  const [alone, together] = [rankerOf(refusing), rankerOf({ ...refusing, ...siblings })];

  test.each([
    ["deploy to production", "ship"],
    ["deploy the app to production", "ship"],
    ["tune my slow MySQL query", "mysql-tuning"],
    ["review this document", "proofread"],
    ["계약서 번역해줘", "contracts"],
  ])("%j goes to %s, or to none", (task, id) => {
    const [first, ...others] = together(task);
    expect([first.id, others.filter(({ confident }) => confident)]).toEqual([id, []]);
    expect(alone(task)).toEqual([]);
  });

  test.each([
    ["deploy", "deploy-staging"],
    ["copy production data and deploy it to staging", "deploy-staging"],
    ["tune the slow Postgres query, not MySQL", "pg-tuning"],
    ["review my code", "review"],
  ])("%j still goes to %s", (task, id) => {
    expect(together(task)[0]).toMatchObject({ id, confident: true });
  });
});

describe("in a small library", () => {
  const match = rankerOf({
    slides: "Create slide decks and presentations.",
    "rename-files": "Rename files in bulk.",
    rollback: "Revert the last change.",
    "go-style": "Write idiomatic Go.",
    "meeting-notes": "Summarize meeting transcripts.",
    digest: "Collect the news.",
    weather: "오늘의 날씨를 알려줍니다.",
    translate: "把文档翻译成英文。",
    migrate: "データベースのマイグレーションを実行します。",
  });

  test.each([
    ["make a presentation about Q3 results for the board", "slides"],
    ["rename", "rename-files"],
    ["revert the last change", "rollback"],
    ["write a Go http handler", "go-style"],
    ["meeting", "meeting-notes"],
    ["any news?", "digest"],
    ["내일 서울 날씨 어때?", "weather"],
    ["请把这段话翻译一下", "translate"],
  ])("%j finds %s", (task, id) => {
    expect(match(task)[0]?.id).toBe(id);
  });

  test.each(["nice to meet you", "Go on", "create a bedtime story", "농담 하나 알려줘", "チョコレートケーキ"])(
    "%j matches nothing",
    (task) => {
      expect(match(task)).toEqual([]);
    },
  );

  test("a whole name of everyday words is a hint", () => {
    expect(match("rename all the files in this folder")).toMatchObject([{ id: "rename-files", confident: true }]);
  });
});

describe("naming a skill", () => {
  const match = rankerOf({
    ...TEAM,
    "acme-ship": "Internal.",
    continue: "An editor plugin.",
    notes: { description: "Other.", triggers: ["jot down"] },
  });
  const first = (task) => match(task)[0];

  test.each([
    ["Acme-Ship ", "acme-ship", "exact id"],
    ["acme ship", "acme-ship", "exact id"],
    ["deploy my branch to the staging cluster with `acme-ship`.", "acme-ship", "named in the task"],
    ["/proofread the release notes since the last tag", "proofread", "named in the task"],
    ["use the incident skill on the staging cluster deploy", "incident", "named in the task"],
    ["jot down the release notes since the last tag", "notes", "trigger: jot down"],
  ])("%j ranks %s first", (task, id, reason) => {
    expect(first(task)).toMatchObject({ id, confident: true, reasons: expect.arrayContaining([reason]) });
  });

  test.each([
    "in src/acme-ship/",
    "from acme-ship.ts",
    "but don't use acme-ship",
    "after /proofread",
    "for the incident",
  ])("%j names none", (words) => {
    expect(first(`deploy my branch to the staging cluster ${words}`).id).toBe("deploy-staging");
  });

  test("an id that is an everyday word is found, but is no hint", () => {
    expect(first("continue")).toMatchObject({ id: "continue", confident: false });
  });

  test("an id that many skills use as a phrase is only words", () => {
    const others = [..."abcde"].map((id) => [id, "Real-time dashboards."]);
    const common = rankerOf({ "real-time": "Sockets.", kafka: "Kafka topic lag.", ...Object.fromEntries(others) });
    expect(common("kafka topic lag in real-time")[0].id).toBe("kafka");
  });
});

describe("languages and spellings", () => {
  const match = rankerOf({
    train: "기차표를 예매하고 취소합니다",
    books: "도서관에서 책을 찾습니다",
    meeting: "회의 내용을 요약합니다",
    tax: "確定申告の手順を案内します",
    reading: "ふりがなを付けます",
    review: "コードレビューを行います",
    unit: "为项目编写单元测试",
    cpp: "Modern C++ idioms.",
    dotnet: "C# on ASP.NET.",
    cluster: "Kubernetes deployment.",
    tuning: "Fine-tune a model.",
    pool: "Size a threadpool.",
    palette: "Optimize colors of a résumé.",
    tagged: { description: "Other.", metadata: { tags: "terraform", author: "pulumi" } },
  });

  test.each([
    ["부산 가는 기차표 예매해줘", "train"],
    ["예매를 취소하고 싶어요", "train"],
    ["책은?", "books"],
    ["회의를 요약해 주세요", "meeting"],
    ["確定申告をしたいです", "tax"],
    ["ふりがな", "reading"],
    ["ﾚﾋﾞｭｰしてください", "review"],
    ["请帮我写一下单元测试", "unit"],
    ["c++", "cpp"],
    ["csharp", "dotnet"],
    [".NET", "dotnet"],
    ["k8s", "cluster"],
    ["deploying", "cluster"],
    ["finetuning", "tuning"],
    ["thread pool", "pool"],
    ["optimising colours", "palette"],
    ["resume", "palette"],
    ["terraform", "tagged"],
  ])("%j finds only %s, and says why", (task, id) => {
    expect(match(task)).toMatchObject([{ id, reasons: [expect.any(String)] }]);
  });

  test.each(["날씨를 확인합니다", "お願いします", "example.net", "pulumi"])("%j shares nothing that counts", (task) => {
    expect(match(task)).toEqual([]);
  });

  test("a skill's text and a task are cut into the same terms", () => {
    const termsOf = createTermReader();
    const piece = fc.constantFrom(..."the|Tests|é|C#|.net|a/b|—| |-|_|7|책을|申告|的|を|レビュー|😀|ﬁ|İ".split("|"));
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const words = wordsOf(pieces.join("")).filter((word) => !isStopWord(word));
        expect(termsOf(pieces.join(""))).toEqual(words.map(wordTerm));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test("words that stand together count for more than the same words apart", () => {
  const match = rankerOf({ a: "Rate cards and limit orders.", b: "Order cards and rate limits." });
  expect(idsOf(match("rate limit"))).toEqual(["b", "a"]);
});

test("a name that the task covers beats one that says more", () => {
  const match = rankerOf({ "billing-stripe": "Billing help.", billing: "Billing help with invoices and refunds." });
  expect(idsOf(match("set up billing"))).toEqual(["billing", "billing-stripe"]);
});

test("a request is found before or after a pasted megabyte", () => {
  const log = "at frame 7 in worker.js\n".repeat(45_000);
  for (const task of [`Write the release notes.\n${log}`, `${log}\nWrite the release notes.`]) {
    expect(team(task)[0].id).toBe("release-notes");
  }
});

test("of hundreds that tie, the first by id win", () => {
  const ids = Array.from({ length: 500 }, (_, n) => `s${999 - n}`);
  expect(idsOf(rankerOf(Object.fromEntries(ids.map((id) => [id, "Tea."])))("tea", { limit: 2 }))).toEqual([
    "s500",
    "s501",
  ]);
});

test("a skill with more words than are counted is still found by its id and its trigger", () => {
  const instructions = Array.from({ length: 40_000 }, (_, n) => `w${n}`).join(" ");
  const match = rankerOf({ data: { instructions, triggers: ["look it up quickly"] } });
  expect(["data", "look it up quickly", "w7"].map((task) => match(task)[0]?.id)).toEqual(["data", "data", "data"]);
});
