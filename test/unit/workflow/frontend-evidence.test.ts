import { join } from "node:path";
import { expect, test } from "vitest";
import { renderFrontend, startWorkflow, workflowStatus } from "../../../src/index.js";
import { readEvents } from "../../../src/stats/log.js";
import { changesOf } from "../../../src/workflow/evidence.js";
import { unseenPages } from "../../../src/workflow/frontend/unseen.js";
import { page, thoroughBrowserTest, withChromium } from "../../support/render.js";
import { writeTree } from "../../support/tree.js";
import { refusals, workflowProject } from "../../support/workflow.js";

const FIX = "Fix the label of the pay-later button";
const NO_ALT = 'export const Logo = () => <img src="/logo.png" width="9" height="9" />;\n';
const verdicts = ({ workflow }) => Object.fromEntries(workflow.gates.map(({ gate, code }) => [gate, code]));

test("a blocking finding holds the test step if its file has changed, committed or not", async () => {
  const box = workflowProject({ "Old.jsx": NO_ALT });
  await box.start("Fix the logo");
  box.write({ "New.jsx": NO_ALT });
  box.commit();
  await box.advanceTo("test");
  await box.verify();
  expect(await box.advance()).toMatchObject({
    diagnostics: [{ code: "DETECTOR_FAILED", message: "test: 1 blocking finding: New.jsx:1 a11y/image-alt" }],
    next: "kitbag frontend check",
  });
  box.write({ "New.jsx": NO_ALT.replace("src", 'alt="Bakery" src') });
  await box.verify();
  await box.advanceTo("verify");
  expect(refusals(await box.advance())).toEqual(["RENDER_MISSING", "VISUAL_REVIEW_MISSING"]);
  expect(readEvents(box.place).records.filter(({ event }) => event.type === "frontend")).toEqual([]);
});

test("work that only its wording made frontend needs screens once a change can reach a page", async () => {
  const box = workflowProject({ "index.html": "<p>Pay later</p>\n" });
  const renderGateAfter = async (changes) => {
    box.write(changes);
    return verdicts(await box.status()).render;
  };
  await box.start(FIX, { kind: "review" });
  expect(await renderGateAfter({ "labels.go": "package labels\n", "labels.test.js": "" })).toBe("NOT_APPLICABLE");
  expect(await renderGateAfter({ "labels.js": "" })).toBe("RENDER_MISSING");
  box.write({ "index.html": null, "labels.js": null });
  box.commit();
  await box.start(FIX, { kind: "review" });
  expect(await renderGateAfter({ "labels.js": "" })).toBe("NOT_APPLICABLE");
  await box.start(FIX, { kind: "review", frontend: true });
  expect(await renderGateAfter({})).toBe("RENDER_MISSING");
});

test("only the operator can say that a library has nothing to render, and each advance then says so", async () => {
  const box = workflowProject();
  const waiver = (folder) => JSON.stringify({ frontend: { withoutRender: { [folder]: "Components only" } } });
  await box.start("Fix the logo");
  box.write({ "logo.css": ".logo {\n  margin: 0;\n}\n", "kitbag.json": waiver(box.project) });
  await box.verify();
  await box.advanceTo("verify");
  await renderFrontend(box.options);
  const held = await box.advance();
  expect(refusals(held)).toEqual(["RENDER_UNAVAILABLE", "VISUAL_REVIEW_MISSING"]);
  expect(held.workflow.gates.find(({ gate }) => gate === "render").hint).toContain("frontend.withoutRender in");

  writeTree(box.home, { ".config/kitbag/config.json": waiver(box.root) });
  expect(verdicts(await box.status()).render).toBe("RENDER_UNAVAILABLE");
  writeTree(box.home, { ".config/kitbag/config.json": waiver("~/../project/") });
  const passed = await box.advance();
  expect(passed.workflow.step).toBe("deploy");
  expect(passed.diagnostics.filter(({ code }) => code === "GATE_WAIVED")).toMatchObject([
    { severity: "warning", message: expect.stringMatching(/config\.json: Components only$/) },
  ]);

  const other = { ...box.options, cwd: join(box.root, "other") };
  box.run("worktree", "add", "--quiet", other.cwd);
  await startWorkflow({ ...other, kind: "review", task: FIX });
  writeTree(other.cwd, { "Logo.jsx": NO_ALT });
  expect(verdicts(await workflowStatus(other))).toMatchObject({
    "frontend-check": "DETECTOR_FAILED",
    render: "WAIVED",
    "visual-review": "WAIVED",
  });
});

const routesSetting = (...routes) => ({ "kitbag.json": JSON.stringify({ frontend: { routes } }) });

thoroughBrowserTest("narrowed routes hide no changed page, committed or not, and open no gate", async () => {
  const box = withChromium(workflowProject({ "index.html": page(), "orders.html": page() }));
  await box.start(FIX, { kind: "review" });
  box.write({ "orders.html": page("<p>Pay later</p>"), ...routesSetting("/orders.html?harmless") });
  box.commit();
  await renderFrontend(box.options);
  expect((await box.status()).workflow.gates.find(({ gate }) => gate === "render")).toMatchObject({
    code: "RENDER_PARTIAL",
    reason: "This change narrows frontend.routes, so the render leaves out /",
  });
  box.write(routesSetting("/"));
  expect((await renderFrontend(box.options)).routes).toEqual(["/orders.html", "/"]);
  expect((await box.status()).workflow.gates.find(({ gate }) => gate === "render").passed).toBe(true);
});

test("a render counts only with each changed page, and says how to get there", async () => {
  const pages = (...names) => Object.fromEntries(names.map((name) => [`src/pages/${name}.astro`, name]));
  const manifest = JSON.stringify({ dependencies: { astro: "*" } });
  const box = workflowProject({ "package.json": manifest, ...pages("index", "broken"), ...routesSetting("/") });
  const unseen = async (...rendered) =>
    unseenPages(box.placeAt(box.project), { base: box.base, changes: await changesOf(box.place, box.base), rendered });
  box.write({ ...pages("about", "[slug]"), ...routesSetting("/", "/rye") });
  expect(await unseen("/", "/about")).toEqual({
    reason: "The render leaves out pages that have changed: /[slug]",
    hint: expect.stringContaining('{"routes": ["/","/about","<example>"]}'),
  });
  expect((await unseen("/", "/rye")).hint).toBe("Run `kitbag frontend render`.");
  expect(await unseen("/", "/about", "/rye")).toBeUndefined();
  box.write(routesSetting("/rye"));
  expect((await unseen("/about", "/rye")).reason).toBe(
    "This change narrows frontend.routes, so the render leaves out /",
  );
  box.write(pages(..."abcdefg"));
  expect((await unseen("/about", ...[..."abcdefg"].map((name) => `/${name}`))).hint).toContain("split the change");
});
