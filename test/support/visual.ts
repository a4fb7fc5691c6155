import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { sha256 } from "../../src/base/hash.js";
import { openWorkspace } from "../../src/config/workspace.js";
import { treeFingerprint } from "../../src/evidence/fingerprint.js";
import { hashOfSettings, newRenderFolder, saveRender } from "../../src/frontend/render/store.js";
import { DIMENSIONS } from "../../src/frontend/review/rubric.js";
import { drawCard } from "../../src/launch/sight-check.js";

const digitsOn = (card) => /Title\0code (\d+)/.exec(card?.toString("latin1"))?.[1] ?? "";

/**
 * What a reviewer who sees a request's `images` replies: 4 for each score but those given, with a finding for each
 * under 4. `changes` replace the reply's keys.
 *
 *     await realHost(box, "claude", (request) => visualReply(request, { hierarchy: 3 }));
 */
export function visualReply({ images }, scores = {}, changes = {}) {
  const findings = Object.entries(scores)
    .filter(([, score]) => score < 4)
    .map(([dimension]) => ({
      severity: "minor",
      dimension,
      route: "/",
      width: 390,
      summary: `Mend the ${dimension}.`,
    }));
  return JSON.stringify({
    code: digitsOn(images[0]) + digitsOn(images.at(-1)),
    findings,
    scores: { ...Object.fromEntries(DIMENSIONS.map((name) => [name, 4])), ...scores },
    verdict: findings.length > 0 ? "fail" : "pass",
    ...changes,
  });
}

/** Stores a passing render of the present tree without a browser. Renders with the same `look` have the same images. */
export async function storeRender(box, { look = 1, routes = ["/"], ...changes } = {}) {
  const workspace = openWorkspace(box.options);
  const folder = newRenderFolder(workspace);
  const screenshots = routes.flatMap((route, index) =>
    [390, 768, 1440].map((width) => {
      const [bytes, path] = [drawCard(`${look}${index}${width}`), join(folder, `${index}-${width}.png`)];
      writeFileSync(path, bytes);
      const stretch = { top: 0, height: 900, pageHeight: 900 };
      return { route, viewport: { width, height: 900 }, ...stretch, path, mediaType: "image/png", hash: sha256(bytes) };
    }),
  );
  const now = new Date().toISOString();
  const report = {
    ...{ id: basename(folder), status: "passed", reason: "Rendered", startedAt: now, finishedAt: now },
    ...{ omittedRoutes: [], dynamicRoutes: [], problems: [], blockedHosts: [], touched: [] },
    ...{ fingerprint: await treeFingerprint(workspace, { keep: true }), routes, screenshots, ...changes },
  };
  saveRender(folder, { report, settingsHash: hashOfSettings(workspace) });
  return report;
}
