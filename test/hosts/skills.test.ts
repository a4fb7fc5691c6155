import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hostsNamed, projectFoldersOf, userFoldersOf } from "../../src/hosts/hosts.js";
import { sweeps, sweepsWidely, thoroughTest } from "../support/depth.js";
import { HOST_DRIVERS, inTurn, requestText } from "../support/hosts.js";
import { sandbox } from "../support/sandbox.js";
import { link, skill, writeTree } from "../support/tree.js";

const ALL = HOST_DRIVERS.map(({ id }) => id);

/** Each description is "Teal" and a word, so that a request shows exactly which skills were offered, and how often. */
const teal = (name, options) => skill(name, { description: `Teal ${name}`, body: "Ochre steps.", ...options });
const offered = ({ requests }) => (requestText(requests[0]).match(/(?<=Teal )[\w-]+/g) ?? []).sort();

const below = (folder, skills) =>
  Object.fromEntries(Object.entries(skills).map(([id, text]) => [`${folder}/${id}/SKILL.md`, text]));

const SHOWN = {
  plain: teal("plain"),
  // At least one host drops each of the others as it is written.
  colon: teal("colon", { description: "Teal colon when: unquoted" }),
  nameless: "---\ndescription: Teal nameless\n---\nOchre steps.",
  bare: "# Bare\n\nTeal bare\n\nOchre steps.",
  indent: teal("indent", { extra: "tags:\n    a: 1\n  b: 2" }),
  "twin-one": teal("twin", { description: "Teal twin-one" }),
  "twin-two": teal("twin", { description: "Teal twin-two" }),
};
const HIDDEN = {
  "hidden-by-key": teal("hidden-by-key", { extra: "disable-model-invocation: true" }),
  "hidden-by-field": teal("hidden-by-field", { fields: { "implicit-activation": false } }),
};
const SKILLS = { ...SHOWN, ...HIDDEN };
// Entries, not the bare name: Gemini CLI also sends its model the project's file tree.
const BODY_OR_HIDDEN_ENTRY = /Ochre|(- |<name>|skills\/)hidden-by/;

const start = (host, { home, project }, options) =>
  host.run({ home, project, prompt: "hello", trusted: true, ...options });

async function prepared(box, ...args) {
  const { status, stderr } = await box.kitbag("prepare", ...args);
  expect(status, stderr).toBe(0);
  return box;
}

describe.each(HOST_DRIVERS)("$name", (host) => {
  const [data] = hostsNamed([host.id]);

  test.runIf(sweepsWidely(host))(
    "lists each skill prepared for all five hosts once, with its description, and no hidden one",
    async () => {
      const box = await prepared(sandbox({ project: below(".kitbag/skills", SKILLS) }), ...ALL, "--trust");
      const run = await start(host, box);
      expect(offered(run)).toEqual(Object.keys(SHOWN).sort());
      expect(requestText(run.requests[0])).not.toMatch(BODY_OR_HIDDEN_ENTRY);
    },
  );

  test.runIf(sweeps(host))(
    "lists the skills prepared with --global, wherever its variable has moved its folder",
    async () => {
      const box = sandbox({ home: below(".config/kitbag/skills", SKILLS) });
      const variable = {
        claude: "CLAUDE_CONFIG_DIR",
        codex: "CODEX_HOME",
        pi: "PI_CODING_AGENT_DIR",
        gemini: "GEMINI_CLI_HOME",
        opencode: "OPENCODE_CONFIG_DIR",
      }[host.id];
      const env = { [variable]: join(box.home, "moved") };
      const run = await start(host, await prepared(box, host.id, "--global", { env }), { env });
      expect(offered(run)).toEqual(Object.keys(SHOWN).sort());
      expect(requestText(run.requests[0])).not.toMatch(BODY_OR_HIDDEN_ENTRY);
    },
  );

  test.runIf(sweeps(host))("finds skills and marks its sessions as kitbag's data says", async () => {
    const box = sandbox();
    const places = { home: box.home, env: {} };
    const { folder, depth, followsLinkedFile, canHide, hiddenBy, onClash, settings } = data.skills;
    const hosts = hostsNamed([...ALL, "cursor", "copilot"]);
    const foldersOf = (one) => [
      ...projectFoldersOf(one).map((path) => join(box.project, path)),
      ...userFoldersOf(one, places),
    ];
    const nameOf = (path) => path.slice(box.root.length + 1).replace(/\W+/g, "-");
    for (const path of new Set(hosts.flatMap(foldersOf)))
      writeTree(path, below(".", { [nameOf(path)]: teal(nameOf(path)) }));
    writeTree(box.root, { "linked.md": teal("linked") });
    writeTree(folder.user(places), { "clash/SKILL.md": teal("clash", { description: "Teal clash-user" }) });
    writeTree(join(box.project, folder.project), {
      "1/two/SKILL.md": teal("two"),
      "1/2/3/4/5/six/SKILL.md": teal("six"),
      "1/2/3/4/5/6/seven/SKILL.md": teal("seven"),
      "linked/SKILL.md": link(join(box.root, "linked.md")),
      "hidden/SKILL.md": teal("hidden", { extra: "disable-model-invocation: true" }),
      "clash/SKILL.md": teal("clash", { description: "Teal clash-project" }),
    });
    for (const { file, at, value } of settings)
      writeTree(box.project, { [file.project]: `${at.join(".")} = ${value}` });

    const run = await start(host, box, { script: inTurn(host.shell("env | sed 's/=.*/ is set/'")) });
    const isClash = (name) => name.startsWith("clash");
    expect(offered(run).filter((name) => !isClash(name))).toEqual(
      [
        ...foldersOf(data).map(nameOf),
        ...["two", "six", "seven"].filter((_, index) => [2, 6, 7][index] <= depth),
        ...(followsLinkedFile ? ["linked"] : []),
        ...(canHide && !hiddenBy ? [] : ["hidden"]),
      ].sort(),
    );
    expect(offered(run).filter(isClash).join()).toMatch(
      {
        "user-wins": /^clash-user$/,
        "project-wins": /^clash-project$/,
        "lists-both": /^clash-project,clash-user$/,
        "picks-either": /^clash-(project|user)$/,
      }[onClash],
    );
    const marks = hosts.filter(({ sessionVariable }) =>
      new RegExp(`\\b${sessionVariable} is set`).test(requestText(run.requests.at(-1))),
    );
    expect(marks).toEqual([data]);
  });
});

thoroughTest.each([
  ["codex", "$hidden-by-key"],
  ["pi", "/skill:hidden-by-key"],
])("a person can start a hidden skill in %s, though other hosts share its usual folder", async (id, prompt) => {
  const box = await prepared(sandbox({ project: below(".kitbag/skills", SKILLS) }), ...ALL, "--trust");
  const host = HOST_DRIVERS.find((driver) => driver.id === id);
  expect(requestText((await start(host, box, { prompt })).requests[0])).toContain("Ochre steps.");
});
