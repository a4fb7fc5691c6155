import { join } from "node:path";
import { type Diagnostic, info } from "../../base/diagnostics.js";
import { nameSome } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { type NativeEntry, nativeListing } from "../../disclosure/native-listing.js";
import { HOSTS, installedHosts } from "../../hosts/hosts.js";
import { cutAtBytes } from "../../hosts/listing.js";
import { SKILL_FILE } from "../../skill/bundle.js";
import { trailOf } from "./trail.js";
import type { HostSaving, Moved } from "./types.js";

/** For each host that lists anything from its user folders. */
export async function savingsOf(
  workspace: Workspace,
  { ids, moves }: Moved,
): Promise<{ savings: HostSaving[]; diagnostics: Diagnostic[] }> {
  const [stowed, leaving] = [new Set(ids), new Set(moves.map(({ from }) => from))];
  const without = ({ path }: NativeEntry): boolean =>
    trailOf(join(path, SKILL_FILE)).passed.some((place) => leaving.has(place));
  const savings: HostSaving[] = [];
  const copies = new Set<string>();
  const installed = installedHosts(workspace);
  for (const host of HOSTS) {
    const before = await nativeListing(workspace, host, { scope: "global" });
    if (before.bytes === 0) continue;
    const after = await nativeListing(workspace, host, { scope: "global", without });
    savings.push({
      host: host.id,
      name: host.name,
      installed: installed.includes(host),
      bytesBefore: before.bytes,
      bytesAfter: after.bytes,
      cutAtBytes: cutAtBytes(host.skills.listing, workspace.env, before),
    });
    for (const { id, delivered } of after.entries) if (delivered && stowed.has(id)) copies.add(id);
  }
  const note = info("STOW_COPIES_LEFT", `Hosts still list kitbag's delivered copies of ${nameSome([...copies])}`, {
    hint: "`kitbag prepare --global` withdraws them.",
  });
  return { savings, diagnostics: copies.size > 0 ? [note] : [] };
}
