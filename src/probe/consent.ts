import { UserError } from "../base/errors.js";
import { nameSome } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import type { ConfiguredServer } from "../disclosure/configured-servers.js";
import { serverRequests } from "../disclosure/probe/repository-servers.js";
import { askForTrust, awaitsTrust } from "../library/ask-trust.js";
import { type ResolvedLibrary, resolveLibrary } from "../library/resolve.js";
import { TRUST_HINT } from "../library/trust.js";
import type { ConfirmTrust } from "../library/trust-request.js";

function refusal({ project }: Workspace, what: string): UserError {
  return new UserError("REPOSITORY_UNTRUSTED", `A probe runs this repository's hooks and servers, and ${what}`, {
    path: project.repositoryRoot,
    hint: TRUST_HINT,
  });
}

/** Some hosts run a project's hooks unasked, so even a repository that asks kitbag for nothing must be trusted. */
export async function trustedLibrary(workspace: Workspace, confirm?: ConfirmTrust): Promise<ResolvedLibrary> {
  const isTrusted = (one: ResolvedLibrary): boolean => one.repositoryTrusted && !awaitsTrust(one);
  let library = await resolveLibrary(workspace);
  if (!isTrusted(library) && confirm && (await askForTrust(library, confirm)))
    library = await resolveLibrary(workspace);
  if (isTrusted(library)) return library;
  const waiting = library.requests.flatMap(({ accepted, kind, name }) => (accepted ? [] : [`${kind} ${name}`]));
  throw refusal(
    workspace,
    library.repositoryTrusted ? `you have not accepted ${nameSome(waiting)}` : "you have not trusted it",
  );
}

/** As for `capabilities --probe`, a server that only the repository's host files name needs its own yes. */
export function refuseUnaccepted(workspace: Workspace, servers: ConfiguredServer[], prepared: string[]): void {
  const waiting = [...serverRequests(workspace, servers)].flatMap(([server, { accepted, name }]) =>
    accepted || prepared.includes(server.name) ? [] : [`server ${name}`],
  );
  if (waiting.length > 0) throw refusal(workspace, `you have not accepted ${nameSome(waiting)}`);
}
