import { join } from "node:path";
import { expect, test } from "vitest";
import { catalogPlaces, operatorFirstPlace } from "../../../src/catalog/locate.js";
import { openWorkspace } from "../../../src/config/workspace.js";
import { codes, sandbox } from "../../support/sandbox.js";

const workspaceOf = (box, { env, ...options } = {}) =>
  openWorkspace({ ...box.options, ...options, env: { ...box.env, ...env } });

test("--config beats AIR_CONFIG, which beats the repository's catalog; the personal one stands beside them", () => {
  const box = sandbox({
    home: { ".air/air.json": "{}" },
    project: { "air.json": "{}", "a.json": "{}", "b.json": "{}" },
  });
  const personal = { owner: "personal", sources: [join(box.home, ".air/air.json")] };
  const expected = (owner, name) => ({
    project: { owner, sources: [join(box.project, name)] },
    personal,
    diagnostics: [],
  });
  const env = { AIR_CONFIG: "b.json" };
  expect(catalogPlaces(workspaceOf(box, { config: "a.json", env }))).toEqual(expected("named", "a.json"));
  expect(catalogPlaces(workspaceOf(box, { env }))).toEqual(expected("named", "b.json"));
  expect(catalogPlaces(workspaceOf(box))).toEqual(expected("repository", "air.json"));
  expect(operatorFirstPlace(workspaceOf(box)).place).toEqual(personal);
  expect(() => catalogPlaces(workspaceOf(box, { config: "gone.json", env }))).toThrow("does not exist");
});

test("a missing AIR_CONFIG falls through with a warning, and only then may a project use the personal catalog", () => {
  const env = { AIR_CONFIG: "gone.json" };
  const withOwn = sandbox({ home: { ".air/air.json": "{}" }, project: { "air.json": "{}" } });
  expect(catalogPlaces(workspaceOf(withOwn, { env }))).toMatchObject({
    project: { owner: "repository" },
    diagnostics: [{ code: "CATALOG_FALLBACK", severity: "warning", message: expect.stringContaining("gone.json") }],
  });

  const box = sandbox({ home: { ".air/air.json": "{}" } });
  const { project, personal, diagnostics } = catalogPlaces(workspaceOf(box, { env }));
  expect([project, personal, codes(diagnostics)]).toEqual([
    { owner: "named", sources: [join(box.home, ".air/air.json")] },
    undefined,
    ["CATALOG_FALLBACK"],
  ]);
  expect(catalogPlaces(workspaceOf(box)).project).toBeUndefined();
});

test("the settings' catalogs start at their own file, and join the air.json at the git root", () => {
  const box = sandbox({
    home: { ".air/air.json": "{}", ".config/kitbag/config.json": '{"catalogs": ["mine"]}' },
    project: {
      "air.json": "{}",
      "app/kitbag.json": '{"catalogs": ["../air.json", "..", "more", "github://acme/lib"]}',
    },
  });
  const { project, personal } = catalogPlaces(workspaceOf(box, { cwd: join(box.project, "app") }));
  expect(project.sources).toEqual([join(box.project, "air.json"), join(box.project, "app/more"), "github://acme/lib"]);
  expect(personal.sources).toEqual([join(box.home, ".config/kitbag/mine")]);
});
