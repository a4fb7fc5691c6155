import { expect, test } from "vitest";
import { openLibrary } from "../../../src/index.js";
import { sandbox } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";

async function libraryOf(skills) {
  // The built-ins are hidden, so that their words and lengths play no part.
  const builtIns = await (await openLibrary({ ...sandbox().options, builtInOnly: true })).list();
  const hidden = builtIns.map(({ id }) => [id, { extra: "disable-model-invocation: true" }]);
  const files = [...hidden, ...Object.entries(skills)].map(([id, options]) => [
    `.claude/skills/${id}/SKILL.md`,
    skill(id, options),
  ]);
  return openLibrary(sandbox({ home: Object.fromEntries(files) }).options);
}

const ids = async (library, task, options) => (await library.match(task, options)).map(({ id }) => id);

test("a word counts most in the name, then the description, then the body, whatever its ending", async () => {
  const library = await libraryOf({
    "a-body": { description: "Planning work.", body: "Migrating tables." },
    "b-description": { description: "Planning migrations.", body: "Some steps." },
    "c-migrate": { description: "Planning work.", body: "Some steps." },
  });
  expect(await library.match("a migration")).toMatchObject([
    { id: "c-migrate", reasons: ["name: migration"], layer: "operator", trusted: true },
    { id: "b-description", reasons: ["description: migration"] },
    { id: "a-body", reasons: ["body: migration"] },
  ]);
});

test("a rare word outweighs a common one, and a short text a long one", async () => {
  const library = await libraryOf({
    a: { description: "Service notes." },
    b: { description: "Service rules." },
    c: { description: "Kafka among rivers, hills, meadows, towns and roads." },
    d: { description: "Kafka notes." },
    e: { description: "Service lists." },
  });
  expect(await ids(library, "kafka service")).toEqual(["d", "c", "a", "b", "e"]);
});

test("a trigger outranks any likeness of words, and a longer trigger a shorter", async () => {
  const library = await libraryOf({
    "ship-build": { description: "Ship the build today." },
    one: { fields: { triggers: "ship" } },
    phrase: { fields: { triggers: "ship the build, unrelated" } },
    part: { fields: { triggers: "hip, the ship" } },
  });
  expect(await library.match("Shipping the build today")).toMatchObject([
    { id: "phrase", reasons: ["trigger: ship the build"] },
    { id: "one", reasons: ["trigger: ship"] },
    { id: "ship-build" },
  ]);
});

test("the exact id ranks first", async () => {
  const library = await libraryOf({ review: { description: "Other." }, b: { fields: { triggers: "review" } } });
  expect(await ids(library, "Review")).toEqual(["review", "b"]);
});

test("a phase favours a skill, but neither filters nor matches by itself", async () => {
  const library = await libraryOf({
    b: { description: "Check queries.", fields: { phases: "design" } },
    c: { description: "Check queries.", fields: { phases: "debug" } },
    d: { description: "Unrelated.", fields: { phases: "debug" } },
  });
  expect(await ids(library, "slow queries")).toEqual(["b", "c"]);
  expect(await library.match("slow queries", { phase: "debug" })).toMatchObject([
    { id: "c", reasons: ["phase: debug", "description: queries"] },
    { id: "b" },
  ]);
});

test.each([
  ["기차표를 예매해줘", "ko"],
  ["確定申告をしたい", "ja"],
  ["帮我审查代码", "zh"],
])("%s finds its skill", async (task, id) => {
  const library = await libraryOf({
    ko: { description: "기차표 예매를 도와줍니다" },
    ja: { description: "確定申告の手順" },
    zh: { description: "代码审查的步骤" },
  });
  expect(await ids(library, task)).toEqual([id]);
});

test("hidden skills, stop words and unknown words match nothing", async () => {
  const library = await libraryOf({ deploy: { extra: "disable-model-invocation: true" }, other: {} });
  for (const task of ["deploy", "what is the", "zzz constructor", "?!"]) expect(await ids(library, task)).toEqual([]);
});

test("five matches by default, ties in order of id", async () => {
  const library = await libraryOf(Object.fromEntries([..."hgfedcb"].map((id) => [id, { description: "Tea." }])));
  expect(await ids(library, "tea")).toEqual([..."bcdef"]);
  expect(await ids(library, "tea", { limit: 2 })).toEqual(["b", "c"]);
});

test.each([
  [" ", {}, "TASK_EMPTY"],
  ["tea", { limit: 0 }, "LIMIT_INVALID"],
  ["tea", { phase: "tset" }, "PHASE_UNKNOWN"],
])("%j with %j is refused", async (task, options, code) => {
  await expect((await libraryOf({})).match(task, options)).rejects.toMatchObject({ code });
});

test("more triggers buy no rank, and one of stop words none at all", async () => {
  const library = await libraryOf({
    greedy: { fields: { triggers: "the, release, releases, released, release!, Release" } },
    plain: { description: "Release steps.", fields: { triggers: "release" } },
  });
  expect(await ids(library, "do the release")).toEqual(["plain", "greedy"]);
  expect(await ids(library, "fix the tests")).toEqual([]);
});
