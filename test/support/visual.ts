import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { sha256 } from "../../src/base/hash.js";
import { openWorkspace } from "../../src/config/workspace.js";
import { treeFingerprint } from "../../src/evidence/fingerprint.js";
import { hashOfSettings, newRenderFolder, saveRender } from "../../src/frontend/render/store.js";
import { DIMENSIONS } from "../../src/frontend/review/rubric.js";

function pngChunk(type, data) {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** A real PNG, since hosts decode it: one row of grey pixels, which are the bytes of `text`. */
function pngOf(text) {
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    pngChunk("IHDR", Buffer.from([0, 0, 0, text.length, 0, 0, 0, 1, 8, 0, 0, 0, 0])),
    pngChunk("IDAT", deflateSync(`\0${text}`)),
    pngChunk("IEND", Buffer.alloc(0)),
  ]);
}

/**
 * A reviewer's reply: 4 for each score but those given, with a finding for each
 * under 4. `changes` replace the reply's keys.
 *
 *     await realHost(box, "claude", () => visualReply({ hierarchy: 3 }));
 */
export function visualReply(scores = {}, changes = {}) {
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
    findings,
    rubric: { ...Object.fromEntries(DIMENSIONS.map((name) => [name, 4])), ...scores },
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
      const [bytes, path] = [pngOf(`${look}${index}${width}`), join(folder, `${index}-${width}.png`)];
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
