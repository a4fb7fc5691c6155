import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { groupBy } from "../base/records.js";
import { compareText, nameSome } from "../base/text.js";
import type { CatalogItem } from "../catalog/catalog.js";
import type { CatalogPart } from "../library/catalog-parts.js";
import type { PackageParts } from "../library/package-parts.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { TRUST_HINT } from "../library/trust.js";
import type { Hook, Server } from "../portable/artifact.js";
import type { Choice } from "./select-catalog.js";

/** The hooks, or the servers, of a selection. */
export interface SelectedParts<Part> {
  parts: Part[];
  /** The qualified ids of those that were chosen, but cannot be read or are not accepted. */
  unusable: string[];
  diagnostics: Diagnostic[];
}

const KINDS = {
  hook: { noun: "Hook", clash: "HOOK_SHADOWED" },
  server: { noun: "MCP server", clash: "SERVER_SHADOWED" },
};

function selectKind<Part extends Hook | Server>(
  library: ResolvedLibrary,
  { noun, clash }: (typeof KINDS)[keyof typeof KINDS],
  chosen: { item: CatalogItem; read: CatalogPart<Part> }[],
  ofPackages: Part[],
): SelectedParts<Part> {
  const selected: SelectedParts<Part> = { parts: [], unusable: [], diagnostics: [] };
  const [local, remote, held]: [Part[], Part[], string[]] = [[], [], []];
  for (const { item, read } of chosen) {
    if (read.part && read.request?.accepted !== false) {
      (item.remote ? remote : local).push(read.part);
      continue;
    }
    selected.unusable.push(item.qualifiedId);
    selected.diagnostics.push(...read.diagnostics);
    if (read.part) held.push(item.id);
  }
  if (held.length > 0) {
    const reason = library.repositoryTrusted ? "they are new or have changed" : "this repository is not trusted";
    const message = `${noun}s were held back, as ${reason}: ${nameSome(held)}`;
    selected.diagnostics.push(errorDiagnostic("HELD_BACK", message, { hint: TRUST_HINT }));
  }

  for (const [winner, ...losers] of groupBy([...local, ...ofPackages, ...remote], ({ id }) => id).values()) {
    selected.parts.push(winner);
    for (const loser of losers) {
      const message = `${noun} ${winner.source} wins over ${loser.source}, which is not delivered`;
      selected.diagnostics.push(warning(clash, message, { hint: "Rename one of them, or leave one out." }));
    }
  }
  selected.parts.sort((a, b) => compareText(a.id, b.id));
  return selected;
}

/** One hook and one server for each id, by layer: a catalog's own, then the packages', then its remotes'. */
export function selectParts(
  library: ResolvedLibrary,
  packages: PackageParts[],
  { catalog, chosen }: Choice,
): { hook: SelectedParts<Hook>; server: SelectedParts<Server> } {
  const hooks = catalog ? chosen.hooks.map((item) => ({ item, read: catalog.parts.hook(item) })) : [];
  const servers = catalog ? chosen.mcpServers.map((item) => ({ item, read: catalog.parts.server(item) })) : [];
  return {
    hook: selectKind(
      library,
      KINDS.hook,
      hooks,
      packages.flatMap(({ hooks }) => hooks),
    ),
    server: selectKind(
      library,
      KINDS.server,
      servers,
      packages.flatMap(({ servers }) => servers),
    ),
  };
}
