import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { catalogPlaces } from "../../../src/catalog/locate.js";
import { openWorkspace } from "../../../src/config/workspace.js";
import { openCatalog } from "../../../src/library/catalogs.js";
import { recordTrust, trustJudge } from "../../../src/library/trust.js";
import { catalogOf, manifest, rewriteGithub } from "../../support/github.js";
import { sandbox } from "../../support/sandbox.js";
import { writeTree } from "../../support/tree.js";

export const LIB = "github://acme/lib";
export const PREPARING = { fetch: true, lock: "project" };

export const skillIds = ({ catalog }) => [...catalog.items.skills.keys()];

/** A project whose catalog is `acme/lib`, which stands in a local folder. `owner` says who names the catalog. */
export function remoteBox(owner, catalogs = [LIB], setUp = {}) {
  const box = sandbox({ ...setUp, env: { GIT_ALLOW_PROTOCOL: "file", ...setUp.env } });
  rewriteGithub(box, pathToFileURL(join(box.root, "github")).href);
  const folder = { repository: box.project, named: join(box.root, "team"), personal: join(box.home, ".air") }[owner];
  const list = (sources, fields) => writeTree(folder, { "air.json": manifest({ catalogs: sources, ...fields }) });
  list(catalogs);
  const options = { ...box.options, config: owner === "named" ? join(folder, "air.json") : undefined };

  function open(how, more = {}) {
    const workspace = openWorkspace({ ...options, ...more });
    const { project, personal } = catalogPlaces(workspace);
    return openCatalog(workspace, project ?? personal, trustJudge(workspace), how);
  }

  return {
    ...box,
    options,
    list,
    open,
    lib: box.repository("github/acme/lib.git", catalogOf(["ship"])),
    store: join(box.home, ".local/share/kitbag/packages"),
    lockText: () => readFileSync(join(box.project, "kitbag.lock"), "utf8"),
    pins: () => JSON.parse(readFileSync(join(box.project, "kitbag.lock"), "utf8")).catalogs,
    trustRemotes: async () => recordTrust(openWorkspace(options), (await open()).requests, { repository: true }),
  };
}
