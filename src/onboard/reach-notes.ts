import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import { nameSome } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces, userFoldersOf } from "../hosts/hosts.js";
import { hostsWithCopies } from "../install/customise/host-copies.js";
import { findsInPlace } from "../prepare/in-place.js";
import { originalInPlaceWarning } from "../prepare/onboarded.js";
import type { Subject } from "./subjects.js";

/** Where the host will go on finding an original by itself. */
export function reachNotes(workspace: Workspace, host: Host, subjects: Subject[]): Diagnostic[] {
  const originals = subjects.map(({ original }) => original);
  const finds = findsInPlace(host, userFoldersOf(host, hostPlaces(workspace)));
  const notes = originalInPlaceWarning(host, originals.filter(finds));
  const delivered = subjects.map(({ present, original }) => present ?? original);
  if (hostsWithCopies(workspace, delivered).length > 0) {
    const hint = "Run `kitbag prepare --global`.";
    notes.push(warning("ORIGINAL_DELIVERED", "Hosts' user folders may hold copies of the earlier texts", { hint }));
  }
  const ofProject = originals.filter(({ source }) => source.layer === "repository" || source.package?.global === false);
  if (ofProject.length > 0) {
    const message = `This project's own files stay as written, so ${host.name} may read the original of ${nameSome(ofProject.map(({ id }) => id))} there`;
    notes.push(
      info("ORIGINAL_IN_PROJECT", message, {
        hint: "`kitbag load` gives the new text. List the id under listing.onDemand to have it loaded so.",
      }),
    );
  }
  return notes;
}
