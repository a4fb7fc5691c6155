import type { Diagnostic } from "../../base/diagnostics.js";
import { toDiagnostic } from "../../base/errors.js";
import type { ResolvedLibrary } from "../../library/resolve.js";
import { verifySnapshot } from "../../packages/snapshots.js";
import { adopt, byRunning, type Check, type Fault } from "../check.js";
import { byPreparing } from "../prepare-fix.js";
import { lacksLibrary } from "../survey.js";
import type { Fix } from "../types.js";

function withCode(code: string, from?: { diagnostics: Diagnostic[] }): Diagnostic[] {
  return from?.diagnostics.filter((diagnostic) => diagnostic.code === code) ?? [];
}

async function alteredPackages({ workspace, projectPackages }: ResolvedLibrary): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const { name, spec, pin, folder, accepted } of projectPackages) {
    if (!accepted || !pin || !folder) continue;
    await verifySnapshot(workspace, name, pin, { fetchUrl: spec.url, repair: false }).catch((error) =>
      faults.push(adopt(toDiagnostic(error))),
    );
  }
  return faults;
}

export const packages: Check = {
  id: "packages",
  title: "Packages",
  async run({ library, deliveries, options }) {
    if (!library) return [];
    const project = deliveries.find(({ target }) => target.scope === "project");
    const fetch: Fix = project ? byPreparing(project, options) : byRunning("kitbag prepare --global");
    const { project: catalog, personal } = library.catalogs;
    const ofProject = [...withCode("PACKAGE_NOT_FETCHED", library), ...withCode("CATALOG_NOT_FETCHED", catalog)];
    return [
      ...ofProject.map((diagnostic): Fault => ({ ...diagnostic, severity: "error", ...fetch })),
      ...withCode("CATALOG_NOT_FETCHED", personal).map((found) => ({
        ...found,
        ...byRunning("kitbag update --global"),
      })),
      ...(await alteredPackages(library)),
    ];
  },
  isPartial: lacksLibrary,
};
