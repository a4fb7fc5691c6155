import { readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { imagesIn, realHost } from "../support/agent.js";
import { CHECKS_FILE, checksToml } from "../support/checks.js";
import { DESIGN, DESIGN_PARTS } from "../support/design.js";
import { requestText } from "../support/hosts.js";
import { processesOf } from "../support/processes.js";
import { browserTest, viteApp, withChromium } from "../support/render.js";
import { expectEnded } from "../support/scripts.js";
import { visualReply } from "../support/visual.js";
import { commandsIn } from "../support/workflow.js";
import { worktree } from "../support/worktree.js";

const TASK = "Add a banner that shows the next oven load";
const APP = viteApp({ [CHECKS_FILE]: checksToml({ syntax: "node --check src/main.js" }) });
const BANNER = APP["src/main.js"].replace("Two parcels are on their way.", "Next load: 12 rye at 6:40.");
const LARGER = `${APP["src/style.css"]}\n#status {\n  font-size: 1.5rem;\n}\n`;
const REVIEW = "frontend review --host claude";

const widthOf = (png) => png.readUInt32BE(16);

browserTest("a Vite app's feature is held by a score of 3 and by an edit after review, then completes", async () => {
  const box = withChromium(worktree(APP));
  const { kitbag, refused, stepAfter } = commandsIn(box);
  const scores = [{ hierarchy: 3 }, { hierarchy: 5 }];
  const { requests } = await realHost(box, "claude", () => visualReply(scores.shift()));

  await kitbag("trust --yes");
  const { workflow } = await kitbag("workflow start --complexity trivial", TASK);
  expect(workflow).toMatchObject({ classification: { frontend: true, risk: "low" }, step: "design" });
  box.write({ [`.kitbag/work/${workflow.id}/design.md`]: DESIGN });
  expect(await stepAfter("workflow advance")).toBe("implement");
  box.write({ "src/main.js": BANNER });
  expect(await stepAfter("workflow advance")).toBe("test");
  await kitbag("verify");
  expect(await stepAfter("workflow advance")).toBe("verify");
  await refused("workflow advance", { RENDER_MISSING: "not been rendered", VISUAL_REVIEW_MISSING: "no visual review" });

  // Vite and Chromium are seen while they run, so that their absence at the end means something.
  const seen = new Set();
  const watching = setInterval(() => {
    for (const pid of processesOf(box.root)) seen.add(pid);
  }, 500);
  onTestFinished(() => clearInterval(watching));
  const { screenshots, server } = await kitbag("frontend render");
  clearInterval(watching);
  expect([server.name, seen.size > 1]).toEqual(["Vite", true]);

  // The model gets those very images, and gives a 3.
  await refused(REVIEW, { VISUAL_REVIEW_FAILED: "hierarchy 3" });
  const shown = imagesIn(requests[0]);
  expect(shown).toEqual(screenshots.map(({ path }) => readFileSync(path)));
  expect(shown.map(widthOf)).toEqual([390, 768, 1440]);
  for (const part of [TASK, DESIGN_PARTS.Thesis]) expect(requestText(requests[0])).toContain(part);
  await refused("workflow advance", { VISUAL_REVIEW_FAILED: "hierarchy 3" });

  // The mended page is rendered anew, and passes.
  box.write({ "src/style.css": LARGER });
  await kitbag("verify");
  expect(await kitbag(REVIEW)).toMatchObject({ passed: true, review: { round: 2, scores: { hierarchy: 5 } } });
  expect(imagesIn(requests[1])[0]).not.toEqual(shown[0]);

  // An edit after the review closes the gate, even with the checks passed again, until it is taken back.
  box.write({ "src/main.js": BANNER.replace("6:40", "7:40") });
  await kitbag("verify");
  await refused("workflow advance", {
    RENDER_STALE: "changed since the render: src/main.js",
    VISUAL_REVIEW_STALE: "changed since the visual review: src/main.js",
  });
  box.write({ "src/main.js": BANNER });
  expect(await stepAfter("workflow advance")).toBe("deploy");
  box.commit();
  expect(await kitbag("workflow advance")).toMatchObject({ workflow: { state: "completed" } });

  expect(requests).toHaveLength(2);
  await expectEnded([...seen, ...processesOf(box.root)]);
});
