import { hasErrors } from "../../base/diagnostics.js";
import { UsageError } from "../../base/errors.js";
import { byteSize, count, shortCommit } from "../../base/text.js";
import { listPackages } from "../../install/list-packages.js";
import type { Handler } from "../command.js";
import { describeNext } from "../describe/next.js";
import { table } from "../table.js";

type Flags = { global?: boolean; outdated?: boolean; prune?: boolean; dryRun?: boolean };

const NONE = "There are no packages. `kitbag add <git url>` adds one.";

const short = (commit = ""): string => shortCommit(commit);
const scope = (global: boolean): string => (global ? "global" : "project");

const list: Handler<Flags> = async ({ workspace, flags }) => {
  const result = await listPackages({ ...workspace, global: flags.global });
  const rows = result.packages.map(
    ({ name, global, commit, status, skills, url = "no origin", ref, path, aliases }) => [
      name,
      scope(global),
      short(commit),
      status === "ready" ? String(skills.length) : status,
      [
        url,
        ref && `ref ${ref}`,
        path && `folder ${path}`,
        ...Object.entries(aliases ?? {}).map((ids) => ids.join(" as ")),
      ]
        .filter(Boolean)
        .join(", "),
    ],
  );
  return { json: result, text: rows.length > 0 ? table(["NAME", "SCOPE", "COMMIT", "SKILLS", "FROM"], rows) : [NONE] };
};

const outdated: Handler<Flags> = async ({ workspace, flags }) => {
  const { outdatedPackages } = await import("../../install/update/outdated.js");
  const result = await outdatedPackages({ ...workspace, global: flags.global });
  const rows = result.packages.map(({ name, global, commit, newest, status }) => [
    name,
    scope(global),
    short(commit),
    short(newest),
    status === "current" ? "up to date" : status,
  ]);
  const next = result.packages.some(({ status }) => status === "outdated")
    ? ["", ...describeNext("kitbag update", "It shows what changed, then asks.")]
    : [];
  return {
    json: result,
    text: rows.length > 0 ? [...table(["NAME", "SCOPE", "COMMIT", "NEWEST", "STATE"], rows), ...next] : [NONE],
    failed: hasErrors(result.diagnostics),
  };
};

const prune: Handler<Flags> = async ({ workspace, flags }) => {
  const { prunePackages } = await import("../../install/prune.js");
  const result = await prunePackages({ ...workspace, dryRun: flags.dryRun });
  const { dryRun, pruned, kept, projects } = result;
  const total = byteSize(pruned.reduce((sum, { bytes }) => sum + bytes, 0));
  const text = [
    ...pruned.map(({ commit, bytes }) => `  ${short(commit)}  ${byteSize(bytes)}`),
    `${dryRun ? "Would prune" : "Pruned"} ${count(pruned.length, "unused commit")} (${total}).`,
    `In use: ${count(kept.length, "commit")}, by your catalogs and ${count(projects.length, "project")}.`,
  ];
  return { json: result, text };
};

export const packages: Handler<Flags> = async (invocation) => {
  const { flags } = invocation;
  if (flags.dryRun && !flags.prune)
    throw new UsageError("USAGE", "--dry-run is for --prune", { hint: "Listing changes nothing anyway." });
  return (flags.prune ? prune : flags.outdated ? outdated : list)(invocation);
};
