import type { Change } from "../../evidence/types.js";

/** `from` is the path that a renamed file had. */
export type ChangedFile = Pick<Change, "path" | "added" | "removed" | "from">;

type Role = "workflow" | "lock" | "generated" | "prose" | "test" | "source";

/** The first that fits. */
const ROLES: [Role, RegExp][] = [
  ["workflow", /(^|\/)\.kitbag\/work\//],
  ["lock", /(\.lockb?|\.lockfile|[-.]lock\.(json|ya?ml|hcl)|(^|\/)(npm-shrinkwrap\.json|go\.sum|Package\.resolved))$/],
  ["generated", /(^|\/)(dist|vendor|node_modules|generated|__generated__|__snapshots__)\//],
  [
    "generated",
    /(\.min\.(js|css)|\.(js|css)\.map|\.snap|\.pb\.\w+|_pb2(_grpc)?\.pyi?|[._](gen|generated)\.\w+|\.g\.dart)$/,
  ],
  ["prose", /\.(md|mdx|rst|adoc)$|(^|\/)(LICENSE|NOTICE|AUTHORS|CHANGELOG|README)(\.txt)?$/i],
  ["test", /(^|\/)(tests?|__tests__|spec|e2e|testdata)\/|(^|\/)test_[^/]+$|[._-](test|spec)\.\w+$|[a-z]Tests?\.\w+$/],
];

export function roleOf(path: string): Role {
  return ROLES.find(([, pattern]) => pattern.test(path))?.[0] ?? "source";
}

/** Of what someone wrote: lock files and generated files do not count. */
export function sizeOf(changes: readonly ChangedFile[]): { files: number; lines: number } {
  const written = changes.filter(({ path }) => !["lock", "generated"].includes(roleOf(path)));
  return { files: written.length, lines: written.reduce((sum, { added, removed }) => sum + added + removed, 0) };
}
