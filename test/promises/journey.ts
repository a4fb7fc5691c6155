// Uses the built CLI until it has written every stored format. Only recording runs this.
import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { fakeHost } from "../support/agent.js";
import { rewriteGithub } from "../support/github.js";
import { CHAT, merged, reply } from "../support/learn.js";
import { withChromium } from "../support/render.js";
import { reviewReply } from "../support/review.js";
import { sandbox } from "../support/sandbox.js";
import { writeTree } from "../support/tree.js";
import { visualReply } from "../support/visual.js";
import { cliOf } from "./cli.js";
import { AIR_LISTED_AT, sha256 } from "./releases.js";
import { BY_AIR, GITHUB, HOME, PROJECT } from "./written-by-people.js";

const DATE = "2026-01-01T00:00:00Z";

function setUp() {
  const env = { GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE };
  const box = withChromium(sandbox({ home: HOME, project: PROJECT, env }));
  for (const [name, files] of Object.entries(GITHUB)) box.repository(`github/acme/${name}.git`, files);
  rewriteGithub(box, pathToFileURL(join(box.root, "github")).href);
  // Trust outlasts a new clone of the same remote, which is what a restored project is.
  box.git(box.project, "remote", "add", "origin", "https://github.com/acme/shop.git");
  box.git(box.project, "add", "--all");
  box.git(box.project, "commit", "--message", "Start");
  const list = `home/.air/manifests/${sha256(box.project)}.json`;
  writeTree(box.project, BY_AIR.files);
  writeTree(box.root, { [list]: JSON.stringify({ ...BY_AIR.list, target: box.project }), "chat.md": CHAT });
  utimesSync(join(box.root, list), AIR_LISTED_AT, AIR_LISTED_AT);
  return box;
}

export async function journey() {
  const box = setUp();
  const kitbag = cliOf(box);
  const replies = [];
  await fakeHost(box, () => replies.shift());

  await kitbag("trust --yes");
  await kitbag("add https://github.com/acme/tools.git --ref main --skill lint,format --alias format=style --yes");
  await kitbag("add https://github.com/acme/personal.git --global --skill diary --alias diary=log --host claude --yes");
  await kitbag("stow sourdough --yes");
  await kitbag("eject kitbag-guide");
  await kitbag("onboard tidy --host pi --mapped-only --yes");
  replies.push(reply({ name: "sign-tags" }));
  await kitbag("learn project --transcript ../chat.md --yes");
  replies.push(reply({ name: "sign-tags", body: "Sign." }), merged("Sign each tag."));
  await kitbag("learn project --transcript ../chat.md --yes");
  await kitbag("prepare --yes");
  await kitbag("prepare claude --global --yes");
  await kitbag("trust --yes");

  do await kitbag("load release --host claude");
  while (!existsSync(join(box.home, ".local/state/kitbag/journal.previous.jsonl")));
  replies.push("A note", "A note", "Both notes");
  await kitbag("script notes gather --yes -- checkout", { status: 1 });

  writeTree(box.project, { "cart.txt": "1\n" });
  await kitbag("workflow start bugfix Totals --no-frontend");
  const { workflow } = await kitbag("workflow start hotfix Rounding --risk medium --no-frontend");
  writeTree(box.project, {
    [`.kitbag/work/${workflow.id}/intent.md`]: "# Intent\n\nRound each price to a whole cent.\n",
  });
  await kitbag("workflow approve");
  await kitbag("artifact render index.html");
  await kitbag("verify");
  replies.push(reviewReply({ severity: "major", summary: "Loses a cent", path: "cart.txt", line: 1 }, "No test"));
  await kitbag("workflow review run");
  await kitbag("workflow review dispose F1 --as dismissed --reason Intended");
  await kitbag("frontend render");
  replies.push(visualReply({ hierarchy: 5 }));
  await kitbag("frontend review");
  expect(replies).toEqual([]);
  return box;
}
