import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors.js";
import { editSettings } from "../../config/edit-settings.js";
import type { PackageSpec } from "../../config/settings.js";
import type { Workspace } from "../../config/workspace.js";
import { packageRequest, recordTrust, TRUST_HINT, trustJudge } from "../../library/trust.js";
import { fetchClone, namesCommit, remoteRefs } from "../../packages/clone.js";
import type { Pin } from "../../packages/lockfile.js";
import { fetchUrlOf, readProjectPackage } from "../../packages/project-packages.js";
import { intactSnapshot, keepSnapshot } from "../../packages/snapshots.js";
import { whilePinning } from "../../packages/store-users.js";
import { editPins } from "../../packages/write-pins.js";
import { withTargetLock } from "../../prepare/run-plan.js";
import { targetOf } from "../../prepare/target.js";
import { aliasEdits, joinAliases } from "../aliases.js";
import { changedMeanwhile, readPackageVersion, type Updatable } from "./updatable.js";

interface State {
  spec: PackageSpec;
  pin: Pin;
}

/** The pin moves last. An alias that is written before it names no skill yet, and does no harm. */
async function move(workspace: Workspace, name: string, from: State, to: State): Promise<void> {
  const now = readProjectPackage(workspace, name);
  const isNow = ({ spec, pin }: State): boolean =>
    isDeepStrictEqual(now?.spec, spec) && now?.pin?.commit === pin.commit;
  if (!isNow(from) && !isNow(to)) throw changedMeanwhile(name);
  const requests = [from.pin, to.pin].map((pin) => packageRequest({ name, spec: to.spec, pin }));
  if (!workspace.trustedForThisRun) await recordTrust(workspace, requests);
  const edits = aliasEdits(name, from.spec.aliases, to.spec.aliases);
  if (edits.length > 0) editSettings(workspace.project.settingsFile, edits);
  editPins(workspace.project, (pins) => pins.set(name, to.pin));
}

/** `open` reads the settings as they are when it is called. */
export function updatableInProject(open: () => Workspace, name: string): Updatable {
  const workspace = open();
  const found = readProjectPackage(workspace, name);
  if (found && !trustJudge(workspace).judge(packageRequest(found)).accepted) {
    throw new UserError("HELD_BACK", `Package ${name} was not fetched: this version of it is not trusted`, {
      hint: TRUST_HINT,
    });
  }
  if (!found?.pin)
    throw new UserError("LOCK_OUTDATED", `kitbag.lock has no commit for ${name}`, { hint: "Run `kitbag prepare`." });
  const { spec, pin } = found;
  const url = fetchUrlOf(workspace, found);
  const origin = { name, url: spec.url, global: false };
  const locked = <T>(work: () => Promise<T>): Promise<T> =>
    withTargetLock(workspace, targetOf(workspace), () => whilePinning(workspace, "project", work));

  return {
    ...origin,
    ref: spec.ref,
    commit: pin.commit,
    part: spec,
    isPinned: namesCommit(spec.ref, pin.commit),
    newest: async (fetcher) => (await remoteRefs(fetcher, url)).get(spec.ref ?? "HEAD"),
    has: async (upstream) => upstream === pin.commit,
    fetch: (fetcher) => fetchClone(fetcher, { url, ref: spec.ref, withHistory: true }),
    withOwnFiles: (use) => use(intactSnapshot(workspace, pin)),
    read: (folder, aliases) =>
      readPackageVersion(workspace, origin, folder, { ...spec, aliases: joinAliases(spec.aliases, aliases) }),
    advance: (clone, aliases) =>
      locked(async () => {
        const next = {
          spec: aliases ? { ...spec, aliases: joinAliases(spec.aliases, aliases) } : spec,
          pin: keepSnapshot(workspace, spec, clone),
        };
        await move(open(), name, { spec, pin }, next);
        return () => locked(() => move(open(), name, next, { spec, pin }));
      }),
  };
}
