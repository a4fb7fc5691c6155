import { devNull } from "node:os";
import { join } from "node:path";
import type { Environment } from "../base/environment.js";
import { lstatIfExists } from "../base/files.js";
import { tryGit } from "../base/git.js";
import { portableRelative } from "../base/paths.js";
import type { Catalog, CatalogItem } from "./catalog.js";

/** `host/owner/repo`, however the URL spells it. */
function repositoryOf(url: string): string {
  const text = url.trim().toLowerCase();
  const [, host = "", path = text] =
    /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d*(?=\/))?[/:](.*)$/.exec(text) ??
    /^(?:[^/@]*@)?([^/:]+):(.*)$/.exec(text) ??
    [];
  return [host, ...segmentsOf(path)]
    .filter(Boolean)
    .join("/")
    .replace(/\/?\.git$/, "");
}

function segmentsOf(path: unknown): string[] {
  return typeof path === "string" ? path.split(/[/\\]/).filter((segment) => segment !== "" && segment !== ".") : [];
}

/** The URL of `origin` as the clone itself stores it: the user's settings, such as `insteadOf`, play no part. */
async function originOf(repositoryRoot: string, env: Environment): Promise<string | undefined> {
  if (!lstatIfExists(join(repositoryRoot, ".git"))) return undefined;
  const { ok, stdout } = await tryGit(["config", "--local", "--get-all", "remote.origin.url"], {
    cwd: repositoryRoot,
    env: { ...env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" },
    // Reading one setting runs nothing, and in a container the checkout often has another owner.
    settings: ["safe.directory=*"],
  });
  return ok ? stdout.split("\n")[0] : undefined;
}

/** Of the roots whose `url` is the repository's origin: the one whose `subdirectory` is closest, else the first. */
export async function detectRoot(
  catalog: Catalog,
  place: { repositoryRoot: string; projectRoot: string; env: Environment },
): Promise<CatalogItem | undefined> {
  const roots = [...catalog.items.roots.values()].filter(({ entry }) => typeof entry.url === "string");
  const origin = roots.length > 0 && (await originOf(place.repositoryRoot, place.env));
  if (!origin) return undefined;
  const matches = roots.filter(({ entry }) => repositoryOf(String(entry.url)) === repositoryOf(origin));
  const here = segmentsOf(portableRelative(place.repositoryRoot, place.projectRoot));
  const [closest] = matches
    .map((root) => ({ root, folder: segmentsOf(root.entry.subdirectory) }))
    .filter(({ folder }) => folder.every((segment, index) => segment === here[index]))
    .sort((a, b) => b.folder.length - a.folder.length);
  return closest?.root ?? matches[0];
}
