import { join } from "node:path";
import { asWarning, type Diagnostic, warning } from "../../base/diagnostics.js";
import { toDiagnostic } from "../../base/errors.js";
import { listFolder, lstatIfExists, readBytes } from "../../base/files.js";
import { byteSize, compareText, count, nameSome } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { treeFiles } from "../../evidence/fingerprint.js";
import { isInGit } from "../../evidence/repository.js";
import { findFrontendFiles } from "../check/files.js";
import { buildsInterface, hasFrontendEnding } from "../check/kinds.js";
import { skipReason } from "../check/skip.js";

const MiB = 1024 * 1024;
export const MOST = { files: 2000, bytes: 16 * MiB, fileBytes: MiB / 2 };

/** In the order of reading, so that a limit cuts the files that say least. */
const KINDS = [
  ["manifest", /(^|\/)(package|components)\.json$/],
  ["theme", /(^|\/)((tailwind|uno(css)?|panda)\.config|theme|(design-)?tokens|theme\/\w+)\.[cm]?[jt]s$/],
  ["styles", /\.(css|scss|less)$/i],
  ["markup", /(?<!\.[cm]?[jt]s)$/i],
  ["script", /$/],
] as const;

export interface Source {
  path: string;
  kind: (typeof KINDS)[number][0];
  bytes: Buffer;
}

/** Samples and a product's manual have looks of their own. Below a source folder, these names are the product's. */
const ASIDE =
  /^(?:(?!(?:src|app|pages|routes)\/)[^/]+\/)*?(?:examples?|samples?|demos?|tutorials?|playgrounds?|(?:dev-)?docs)\//;

const rankOf = (path: string): number => KINDS.findIndex(([, pattern]) => pattern.test(path));
const kindOf = (path: string): Source["kind"] => KINDS[rankOf(path)]?.[0] ?? "script";
const isSettings = (path: string): boolean => ["manifest", "theme"].includes(kindOf(path)) && !skipReason(path);
const depthOf = (path: string): number => path.split("/").length;

async function candidates(workspace: Workspace): Promise<{ paths: string[]; diagnostics: Diagnostic[] }> {
  const { root, files, diagnostics } = await findFrontendFiles(workspace, { withScripts: true });
  const others = isInGit(workspace) ? await treeFiles(workspace) : listFolder(root).map(({ name }) => name);
  const hasProduct = files.some(({ path }) => hasFrontendEnding(path) && !ASIDE.test(path));
  const isWanted = (path: string): boolean => !(hasProduct && ASIDE.test(path));
  const paths = [...new Set([...others.filter(isSettings), ...files.map(({ path }) => path)])]
    .filter(isWanted)
    .map((path) => ({ path, rank: rankOf(path), depth: depthOf(path) }))
    .sort((a, b) => a.rank - b.rank || a.depth - b.depth || compareText(a.path, b.path))
    .map(({ path }) => path);
  return { paths, diagnostics: diagnostics.map(asWarning) };
}

/** Each diagnostic stands for files that were left out. Links are not followed. */
export async function readSources(workspace: Workspace): Promise<{ sources: Source[]; diagnostics: Diagnostic[] }> {
  const { paths, diagnostics } = await candidates(workspace);
  const sources: Source[] = [];
  const tooLarge: string[] = [];
  let total = 0;
  for (const [index, path] of paths.entries()) {
    if (sources.length >= MOST.files || total >= MOST.bytes) {
      const limit = sources.length >= MOST.files ? count(MOST.files, "file") : byteSize(MOST.bytes);
      const message = `The profile stops at ${limit}, and leaves out the ${count(paths.length - index, "file")} from ${path} on`;
      diagnostics.push(warning("PROFILE_CUT", message));
      break;
    }
    const location = join(workspace.project.repositoryRoot, path);
    try {
      const stats = lstatIfExists(location);
      if (!stats?.isFile()) continue;
      const kind = kindOf(path);
      if (stats.size > MOST.fileBytes) {
        if (kind !== "script") tooLarge.push(path);
        continue;
      }
      const bytes = readBytes(location);
      if (kind === "script" && !buildsInterface(path, bytes.toString())) continue;
      sources.push({ path, kind, bytes });
      total += stats.size;
    } catch (error) {
      diagnostics.push(asWarning(toDiagnostic(error, location)));
    }
  }
  if (tooLarge.length > 0)
    diagnostics.push(
      warning("PROFILE_CUT", `The profile leaves out files over ${byteSize(MOST.fileBytes)}: ${nameSome(tooLarge)}`),
    );
  return { sources, diagnostics };
}
