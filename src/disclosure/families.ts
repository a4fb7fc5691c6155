import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";

/** Skills that are of use only in some repositories, and the signs of such a repository. */
interface Family {
  name: string;
  members: RegExp;
  /** A file or folder of such a name is a sign. */
  markers: RegExp;
  /** So is a manifest that holds this. */
  mention?: RegExp;
}

export const FAMILIES: readonly Family[] = [
  {
    name: "frontend",
    members: /^frontend-/,
    markers: /^package\.json$|\.(tsx|jsx|vue|svelte|astro|html)$/i,
  },
  {
    name: "elastic",
    members: /^(kibana-log-investigation|saved-object-change-management|dashboard-review|alert-rule-diagnosis)$/,
    markers: /^\.?(kibana|elastic|elasticsearch|elastic-agent|logstash|filebeat|metricbeat)(\.(ya?ml|jsonc?|conf))?$/i,
    mention: /kibana|elasticsearch|@elastic\/|elastic[.-](co|apm)\b|co\.elastic/i,
  },
];

const MANIFESTS =
  /^(package\.json|composer\.json|Cargo\.toml|go\.mod|pyproject\.toml|requirements.*\.txt|Gemfile|pom\.xml|build\.gradle(\.kts)?|.+\.csproj|(docker-)?compose.*\.ya?ml|Chart\.yaml|\.mcp\.json)$/;

/** Dependencies and build output: they come and go, and the index must not change with them. */
const UNSCANNED_FOLDERS = /^(\..*|node_modules|vendor|venv|target|dist|build|out|coverage|htmlcov)$/;

export const SCAN_BOUNDS = { depth: 6, folders: 2000, manifests: 100, manifestBytes: 256 * 1024 };

function readManifest(path: string): string {
  return unlessBroken(() => (statSync(path).size > SCAN_BOUNDS.manifestBytes ? "" : readFileSync(path, "utf8"))) ?? "";
}

/** Those of `families` of which the repository shows no sign. The scan goes level by level, and follows no link. */
export function absentFamilies(root: string, families: readonly Family[]): Family[] {
  let absent = [...families];
  let manifests = 0;
  const queue = [{ folder: root, depth: 0 }];
  for (const { folder, depth } of queue) {
    if (absent.length === 0) break;
    for (const entry of unlessBroken(() => listFolder(folder)) ?? []) {
      const { name } = entry;
      const isRead = entry.isFile() && MANIFESTS.test(name) && manifests++ < SCAN_BOUNDS.manifests;
      const text = isRead ? readManifest(join(folder, name)) : "";
      absent = absent.filter(({ markers, mention }) => !markers.test(name) && !mention?.test(text));
      const hasRoom = depth < SCAN_BOUNDS.depth && queue.length < SCAN_BOUNDS.folders;
      if (hasRoom && entry.isDirectory() && !UNSCANNED_FOLDERS.test(name)) {
        queue.push({ folder: join(folder, name), depth: depth + 1 });
      }
    }
  }
  return absent;
}
