import { type Diagnostic, errorDiagnostic, info, warning } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { nameSome } from "../base/text.js";
import type { ChosenArtifacts, SelectionRequest } from "../catalog/catalog.js";
import { chooseArtifacts } from "../catalog/choose.js";
import { detectRoot } from "../catalog/detect-root.js";
import type { LibraryCatalog } from "../library/library-catalog.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { TRUST_HINT } from "../library/trust.js";
import type { PrepareOptions } from "./options.js";
import { layOver, namesArtifacts, saysAnything, selectsAnything, unknownIds } from "./select-request.js";

/** What is asked of the one catalog that a run delivers from. */
export interface Choice {
  catalog?: LibraryCatalog;
  chosen: ChosenArtifacts;
  /** Neither a flag, a setting nor a root that fits says what is wanted of a catalog. */
  isUnsaid?: boolean;
  /** An error other than `HELD_BACK` stops the run. */
  diagnostics: Diagnostic[];
}

export function noChoice(): Choice {
  return { chosen: { subagentRoots: [], plugins: [], skills: [], mcpServers: [], hooks: [] }, diagnostics: [] };
}

function withoutCatalog({ catalogs: { personal } }: ResolvedLibrary, request: SelectionRequest): Diagnostic[] {
  const hint = personal
    ? `To deliver from yours, pass --config ${personal.place.sources[0]}, or --global.`
    : "Name one with --config, or put an air.json at the repository's root.";
  if (namesArtifacts(request)) {
    return [errorDiagnostic("NO_CATALOG", "A root or an artifact is selected, but there is no catalog here", { hint })];
  }
  return personal ? [info("CATALOG_PERSONAL", "A project gets nothing from your personal catalog", { hint })] : [];
}

function emptyChoiceWarning({ catalog }: LibraryCatalog, { root }: ChosenArtifacts, global = false): Diagnostic {
  const roots = [...catalog.items.roots.values()].filter((other) => other !== root).map(({ id }) => id);
  const reason = root
    ? `root ${root.id} has no defaults`
    : global || roots.length === 0
      ? "no root is chosen"
      : "no root fits this repository";
  const byRoot = roots.length > 0 ? `Pass --root with one of ${nameSome(roots, 20)}, or name` : "Name";
  return warning("NOTHING_SELECTED", `The catalog gives nothing, as ${reason}`, {
    hint: `${byRoot} what you want under "select" in the settings, or for one run with --skill, --mcp-server, --hook or --plugin.`,
  });
}

function requestOf(
  library: ResolvedLibrary,
  catalog: LibraryCatalog | undefined,
  options: PrepareOptions,
): { request: SelectionRequest; diagnostics: Diagnostic[] } {
  const { declared, project } = library.workspace;
  const settings = options.global ? declared.operator : declared.project;
  // Otherwise any clone could switch on the servers of the operator's catalog, or switch off its guards.
  const isIgnored = !options.global && catalog?.place.owner === "named" && !library.repositoryTrusted;
  const message = "root, select and without are ignored: this repository is not trusted, and the catalog is yours";
  const note = warning("SETTING_IGNORED", message, { path: project.settingsFile, hint: TRUST_HINT });
  return {
    request: layOver(options, isIgnored ? {} : settings),
    diagnostics: isIgnored && selectsAnything(settings) ? [note] : [],
  };
}

/** Works out what the flags, the settings and the root come to. A fault is a diagnostic, so that all are reported. */
export async function choose(library: ResolvedLibrary, options: PrepareOptions): Promise<Choice> {
  const { workspace, catalogs } = library;
  const catalog = options.global ? (catalogs.project ?? catalogs.personal) : catalogs.project;
  const { request, diagnostics: notes } = requestOf(library, catalog, options);
  const isUnsaid = !saysAnything(request, options.global ? workspace.declared.operator : workspace.declared.project);
  const choice = { ...noChoice(), catalog, isUnsaid, diagnostics: [...catalogs.diagnostics, ...notes] };
  choice.diagnostics.push(...(catalog ? catalog.diagnostics : withoutCatalog(library, request)));
  if (!catalog || catalog.broken) return choice;

  choice.diagnostics.push(...catalog.catalog.diagnostics);
  try {
    const { root: projectRoot, repositoryRoot } = workspace.project;
    const detects = !options.global && request.root === undefined;
    const detected = detects
      ? await detectRoot(catalog.catalog, { repositoryRoot, projectRoot, env: workspace.env })
      : undefined;
    choice.chosen = chooseArtifacts(catalog.catalog, request, detected);
    choice.isUnsaid &&= !detected;
  } catch (error) {
    const unknown = unknownIds(catalog.catalog, request);
    const faults = unknown.length > 0 ? unknown : [toDiagnostic(error)];
    // Otherwise an id may well be in a remote that was left out, which is an error of its own.
    if (catalog.complete) choice.diagnostics.push(...faults);
    return choice;
  }
  const { skills, hooks, mcpServers } = choice.chosen;
  const isMeant = request.withoutDefaults || Object.values(request.without ?? {}).some((ids) => ids.length > 0);
  if (skills.length + hooks.length + mcpServers.length === 0 && catalog.complete && !isMeant)
    choice.diagnostics.push(emptyChoiceWarning(catalog, choice.chosen, options.global));
  return choice;
}
