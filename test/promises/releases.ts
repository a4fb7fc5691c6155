// The frozen records in releases/, and the way from a used sandbox to one and back.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { hookedSandbox } from "../support/own-hook.js";
import { CHECKOUT } from "../support/sandbox.js";
import { executable, writeTree } from "../support/tree.js";

export const RELEASES = join(CHECKOUT, "test/promises/releases");

/** Oldest first. */
export function releases() {
  const read = (version, name) => JSON.parse(readFileSync(join(RELEASES, version, `${name}.json`), "utf8"));
  return readdirSync(RELEASES)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((version) => ({
      version,
      ...Object.fromEntries(["surface", "printed", "stored"].map((name) => [name, read(version, name)])),
    }));
}

export const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** AIR's list counts as taken over for as long as it has the time that kitbag noted. */
export const AIR_LISTED_AT = new Date("2026-01-01T00:00:00Z");

/**
 * All that depends on where a sandbox is. How state is keyed is part of its format, so these are worked out here, and
 * not by kitbag's code.
 */
const placesOf = ({ root, project }) => ({
  "{{root}}": root,
  "{{air-list}}": sha256(project),
  "{{worktree}}": sha256(project).slice(0, 16),
  "{{store-user}}": sha256(join(project, "kitbag.lock")).slice(0, 32),
  "{{render-settings}}": sha256(JSON.stringify([project, "", "", [], []])).slice(0, 32),
  "{{script}}": sha256(JSON.stringify([project, "@operator/notes", "gather"])).slice(0, 24),
});

const replacing = (value, pairs) =>
  JSON.parse(pairs.reduce((text, [from, to]) => text.replaceAll(from, to), JSON.stringify(value)));

export const withoutPlaces = (value, box) =>
  replacing(
    value,
    Object.entries(placesOf(box)).map((pair) => pair.reverse()),
  );

/** Caches, which may be deleted at any time, and what git and the browser know of one machine. */
const DISPOSABLE =
  /^home\/\.(cache|config\/(?!kitbag)[^/]+|pki)\/|\/state\/kitbag\/trees\/|\/\.git\/(index|logs\/.*|\w+_HEAD|COMMIT_EDITMSG)$/;

/** Each file's text. The large and the binary are packed, and a second copy of one names the first. */
export function freeze(box) {
  const firsts = new Map();
  const paths = ["github", "home", "project"]
    .flatMap((top) => readdirSync(join(box.root, top), { recursive: true }).map((path) => `${top}/${path}`))
    .filter((path) => !DISPOSABLE.test(path) && statSync(join(box.root, path)).isFile());
  const entries = paths.sort().map((path) => {
    const bytes = readFileSync(join(box.root, path));
    const text = bytes.toString();
    if (statSync(join(box.root, path)).mode & 0o100) return [path, { executable: text }];
    if (bytes.length < 8192 && Buffer.from(text).equals(bytes)) return [path, text];
    if (firsts.has(sha256(bytes))) return [path, { sameAs: firsts.get(sha256(bytes)) }];
    firsts.set(sha256(bytes), path);
    return [path, { gzip: gzipSync(bytes).toString("base64") }];
  });
  return withoutPlaces(Object.fromEntries(entries), box);
}

export const unpack = (gzip) => gunzipSync(Buffer.from(gzip, "base64"));

/** A sandbox with a release's files, and today's kitbag on its PATH. */
export function restore(stored) {
  const box = hookedSandbox();
  const { recordedAt, files, views } = replacing(stored, Object.entries(placesOf(box)));
  function thaw(path) {
    const file = files[path];
    if (file.sameAs) return thaw(file.sameAs);
    if (file.gzip) return unpack(file.gzip);
    if (file.executable) return executable(file.executable);
    // Workflow events expire, so they keep their age.
    const age = Date.now() - Date.parse(recordedAt);
    return path.endsWith("/events.jsonl") ? file.replace(/(?<="time":)\d+/g, (time) => Number(time) + age) : file;
  }
  const paths = Object.keys(files);
  writeTree(box.root, Object.fromEntries(paths.map((path) => [path, thaw(path)])));
  for (const path of paths) {
    if (path.startsWith("home/.air/")) utimesSync(join(box.root, path), AIR_LISTED_AT, AIR_LISTED_AT);
    if (/^(home|project)\/(.*\/)?\.git\/HEAD$/.test(path)) box.git(join(box.root, path, "../.."), "read-tree", "HEAD");
  }
  return { ...box, paths, views };
}
