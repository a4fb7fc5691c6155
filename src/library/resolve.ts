import { type Diagnostic, warning } from "../base/diagnostics.js";
import { groupBy } from "../base/records.js";
import { nameSome } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { type GlobalPackage, readGlobalPackages } from "../packages/global-packages.js";
import { type ProjectPackage, readProjectPackages } from "../packages/project-packages.js";
import { judgeSkills } from "./judge-skills.js";
import { type Ranking, rank } from "./precedence.js";
import { allDiagnostics, type Scan, scanSource } from "./scan.js";
import { builtInSource, operatorSources, packageSource, repositorySources, type Source } from "./sources.js";
import { catalogRequests, linkRequests, packageRequest, type TrustJudge, trustJudge } from "./trust.js";
import type { TrustRequest } from "./trust-request.js";

/** `personal` leaves out the repository and its packages. */
export type LibraryView = "everything" | "personal" | "built-in";

export interface ResolvedLibrary extends Ranking {
  workspace: Workspace;
  scans: Scan[];
  repositoryTrusted: boolean;
  requests: TrustRequest[];
  /** The project's packages, whether or not their skills are in the library. */
  projectPackages: (ProjectPackage & { accepted: boolean })[];
  globalPackages: GlobalPackage[];
}

const NO_REPOSITORY: TrustJudge = { trusted: false, judge: (request) => ({ ...request, accepted: false }) };

function sourcesOf(
  workspace: Workspace,
  view: LibraryView,
  trust: TrustJudge,
  { projectPackages, globalPackages }: Pick<ResolvedLibrary, "projectPackages" | "globalPackages">,
): Source[] {
  if (view === "built-in") return [builtInSource()];
  return [
    ...(view === "everything" ? repositorySources(workspace, trust.trusted) : []),
    ...operatorSources(workspace),
    ...projectPackages.flatMap(({ name, spec, pin, folder, accepted }) =>
      accepted && folder
        ? [packageSource({ name, url: spec.url, commit: pin?.commit, global: false }, folder, spec)]
        : [],
    ),
    ...globalPackages.map(({ name, url, commit, folder, ...part }) =>
      packageSource({ name, url, commit, global: true }, folder, part),
    ),
    builtInSource(),
  ];
}

function describePending(requests: TrustRequest[]): string {
  const pending = requests.filter(({ accepted }) => !accepted);
  const label = ({ kind, name }: TrustRequest): string =>
    kind === "scripts" ? `scripts of ${name}` : kind === "override" ? `override of ${name}` : `${kind} ${name}`;
  return nameSome([...new Set(pending.map(label))]);
}

function waitingDiagnostics({ repositoryTrusted, requests, projectPackages }: ResolvedLibrary): Diagnostic[] {
  const diagnostics = projectPackages
    .filter(({ accepted, folder }) => accepted && !folder)
    .map(({ name }) =>
      warning("PACKAGE_NOT_FETCHED", `Package ${name} is not fetched yet, so its skills are missing`, {
        hint: "Run `kitbag prepare`.",
      }),
    );
  const pending = describePending(requests);
  if (pending) {
    const state = repositoryTrusted
      ? "New or changed since you trusted this repository"
      : "This repository is not trusted";
    diagnostics.push(
      warning("REPOSITORY_UNTRUSTED", `${state}: ${pending}`, { hint: "Review it with `kitbag trust`." }),
    );
  }
  return diagnostics;
}

/** Everything visible from the working directory, resolved by layer and trust. Fetches nothing. */
export async function resolveLibrary(workspace: Workspace, view: LibraryView = "everything"): Promise<ResolvedLibrary> {
  const hasRepository = view === "everything";
  const trust = hasRepository ? trustJudge(workspace) : NO_REPOSITORY;
  const requests = hasRepository ? catalogRequests(workspace).map(trust.judge) : [];
  const projectPackages = (hasRepository ? readProjectPackages(workspace) : []).map((projectPackage) => {
    const request = trust.judge(packageRequest(projectPackage));
    requests.push(request);
    return { ...projectPackage, accepted: request.accepted };
  });

  const globalPackages = view === "built-in" ? [] : await readGlobalPackages(workspace);

  const scans: Scan[] = [];
  for (const source of sourcesOf(workspace, view, trust, { projectPackages, globalPackages })) {
    const scan = await scanSource(workspace, source);
    scans.push(scan);
    requests.push(...linkRequests(workspace, scan).map(trust.judge));
  }
  const judged = judgeSkills(scans, trust);
  const ranking = rank(judged);
  const asked = [...requests, ...judged.flatMap((candidate) => candidate.requests)];

  const library: ResolvedLibrary = {
    ...ranking,
    workspace,
    scans,
    repositoryTrusted: trust.trusted,
    requests: [...groupBy(asked, (request) => JSON.stringify(request)).values()].map(([request]) => request),
    projectPackages,
    globalPackages,
  };
  library.diagnostics = [
    ...workspace.diagnostics,
    ...waitingDiagnostics(library),
    ...scans.flatMap(allDiagnostics),
    ...ranking.diagnostics,
  ];
  return library;
}
