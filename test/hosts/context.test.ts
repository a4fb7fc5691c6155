import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../src/config/workspace.js";
import { stepContext } from "../../src/context/step.js";
import { nativeListing } from "../../src/disclosure/native-listing.js";
import { hostsNamed, projectFoldersOf } from "../../src/hosts/hosts.js";
import { sweeps } from "../support/depth.js";
import { HOST_DRIVERS, inTurn, requestText } from "../support/hosts.js";
import { sandbox } from "../support/sandbox.js";
import { link, skill, writeTree } from "../support/tree.js";

// Each file says "Teal" and its own path, so a request shows exactly which ones the host has read.
const wordFor = (path) => path.replace(/\W+/g, "-");
const teal = (...paths) => Object.fromEntries(paths.map((path) => [path, `Teal ${wordFor(path)}\n`]));
const wordsAfter = (mark, text) => [...new Set(text.match(new RegExp(`(?<=${mark} )[\\w-]+`, "g")))].sort();

const edit = (file_path) => ({ file_path, old_string: "old", new_string: "new" });
/** Beside the drivers' own `Write` and `Bash`. */
const TOOLS = {
  claude: {
    Read: (file_path) => ({ tool: "Read", input: { file_path } }),
    Edit: (path) => ({ tool: "Edit", input: edit(path) }),
  },
  pi: { Read: (path) => ({ tool: "read", input: { path } }) },
  gemini: {
    Read: (file_path) => ({ tool: "read_file", input: { file_path } }),
    Edit: (path) => ({ tool: "replace", input: { ...edit(path), instruction: "Renew it." } }),
    LS: (path) => ({ tool: "list_directory", input: { dir_path: join(path, "..") } }),
  },
  opencode: {
    Read: (filePath) => ({ tool: "read", input: { filePath } }),
    Edit: (filePath) => ({ tool: "edit", input: { filePath, oldString: "old", newString: "new" } }),
  },
};

const USER_FILES = { ".claude/CLAUDE.md": "Teal user @~/mine.md", ...teal("mine.md") };
const START = "a/b/c";
/** One directory for each tool and each way of holding instructions. */
const DEEPER = {
  claude: (at) => teal(`${at}/CLAUDE.md`),
  "claude/agents": (at) => teal(`${at}/AGENTS.md`),
  gemini: (at) => ({
    ...teal(`${at}/AGENTS.md`),
    [`${at}/GEMINI.md`]: "@AGENTS.md",
    [`${at}/CLAUDE.md`]: "@AGENTS.md",
  }),
};

const claudeMode = {
  pluginConfigs: { "cc-plugin-agents-md@builtin": { options: { instructionFiles: "claude-md-and-agents-md" } } },
};
const LAYOUTS = [
  {
    layout: "mixed names, imports and links",
    hosts: HOST_DRIVERS.map(({ id }) => id),
    project: {
      ...teal("CLAUDE.md", "a/AGENTS.md", "a/b/AGENTS.md", "a/b/c/AGENTS.md", "a/b/c/more.md"),
      "a/b/CLAUDE.md": link("AGENTS.md"),
      "a/b/GEMINI.md": link("AGENTS.md"),
      "a/b/c/CLAUDE.md": "@AGENTS.md\n@more.md\n",
      "a/b/c/GEMINI.md": "@more.md\n",
    },
    changed: ["a/b/AGENTS.md", `${START}/Read/claude/CLAUDE.md`],
  },
  { layout: "only AGENTS.md", hosts: ["claude"], project: teal("AGENTS.md", "a/b/c/AGENTS.md"), changed: [] },
  {
    layout: "settings that change the names",
    hosts: ["claude", "codex", "gemini", "opencode"],
    home: {
      ".claude/settings.json": JSON.stringify(claudeMode),
      ".codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]',
      ".gemini/settings.json": JSON.stringify({ context: { fileName: "AGENTS.md" } }),
    },
    env: { OPENCODE_DISABLE_CLAUDE_CODE: "1" },
    project: {
      ...teal("CLAUDE.md", "a/AGENTS.md", "a/b/extra.md"),
      "a/b/CLAUDE.md": "Teal importer @extra.md",
      "opencode.json": JSON.stringify({ instructions: ["extra.md"] }),
    },
    changed: [],
  },
];

test.each(LAYOUTS.flatMap((layout) => layout.hosts.map((id) => ({ ...layout, id }))).filter(sweeps))(
  "with $layout, kitbag supplies and indexes exactly what $id does not show by itself",
  async ({ id, home, project, env = {}, changed }) => {
    const host = HOST_DRIVERS.find((driver) => driver.id === id);
    const [data] = hostsNamed([id]);
    const box = sandbox({ home: { ...USER_FILES, ...home }, project, env });
    const cwd = join(box.project, START);
    const tools = {
      ...TOOLS[id],
      Bash: (path) => host.shell(`cat ${path}`),
      Write: (path) => host.write(`${path}.new`, "new"),
    };
    const touches = Object.keys(tools).flatMap((tool) =>
      Object.entries(DEEPER).map(([name, files]) => {
        const at = `${START}/${tool}/${name}`;
        writeTree(box.project, { ...files(at), [`${at}/file.txt`]: "old" });
        return { tool, paths: [join(box.project, at, "file.txt")] };
      }),
    );
    for (const folder of projectFoldersOf(data)) {
      for (const at of [`${folder}/top`, `${START}/${folder}/here`, `${START}/${folder}/here/inner`]) {
        const name = `s${wordFor(at)}`;
        writeTree(box.project, { [`${at}/SKILL.md`]: skill(name, { description: `Ochre ${name}` }) });
      }
    }
    writeTree(box.project, { ".codex/config.toml": "features.omit_skill_descriptions = false" });

    // Two conversations go along with the host's: one is given everything, and one what the host should lack.
    const session = { cwd, repositoryRoot: box.project, home: box.home, env, isTrusted: () => true };
    const [all, supplied] = [undefined, id].map((host) => ({ session: { ...session, host }, text: "" }));
    const follow = (touch) => {
      for (const one of [all, supplied]) {
        const { text, given } = stepContext(one.session, one.given, touch);
        Object.assign(one, { given, text: one.text + text });
      }
    };
    follow();
    const script = inTurn(
      touches.map((touch) => () => {
        follow(touch);
        return tools[touch.tool](touch.paths[0]);
      }),
      () => {
        for (const path of changed) writeTree(box.project, { [path]: `Teal changed-${wordFor(path)}` });
        follow();
        return host.shell("true");
      },
    );
    const { requests } = await host.run({ ...box, env, cwd, prompt: "hello", trusted: true, script });

    const shown = wordsAfter("Teal", requests.map(requestText).join("\n"));
    expect(requests.length).toBeGreaterThan(touches.length + 1);
    expect(wordsAfter("Teal", supplied.text)).toEqual(
      wordsAfter("Teal", all.text).filter((word) => !shown.includes(word)),
    );
    const { entries } = await nativeListing(openWorkspace({ cwd, env: box.env }), data);
    const listed = entries.map(({ file }) => readFileSync(file, "utf8")).join("\n");
    const sent = wordsAfter("Ochre", requestText(requests[0]));
    expect([entries.length, wordsAfter("Ochre", listed)]).toEqual([sent.length, sent]);
  },
);
