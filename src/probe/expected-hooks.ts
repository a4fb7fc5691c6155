import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { nameSome } from "../base/text.js";
import type { Registration } from "../doctor/registrations.js";
import { isFile } from "../hosts/context-rules.js";
import { registeredHooks } from "../hosts/hook-registry.js";
import type { HookSupport } from "../hosts/hook-support.js";
import { hostPlaces } from "../hosts/hosts.js";
import { OWN_HOOK_ID } from "../hosts/own-hook.js";
import type { Scope } from "../hosts/places.js";
import { isRepositoryFile, settingsReader } from "../hosts/read-settings.js";
import { readMarker } from "../ownership/marker.js";
import { findHandlers, HOOK_SPEC_FILE } from "../runtime/hooks/spec.js";
import { hookRegistrations, scriptFault } from "./hook-scripts.js";
import type { Prepared } from "./prepared.js";
import type { Subject } from "./session.js";

/** kitbag's own hook answers others too, but none that an `echo` brings about on every host. */
const OWN_EVENTS = ["SessionStart", "UserPromptSubmit"];
/** A hook runs without these. */
const NOT_RUN = /\.md$|^HOOK\.json$|^LICEN[CS]E/i;

/** One hook's handlers for one event. */
export interface ExpectedHook {
  id: string;
  scope: Scope;
  event?: string;
  matchers: (string | undefined)[];
  /** `own` is `kitbag hook`, and `foreign` is not kitbag's at all. */
  kind: "delivered" | "own" | "foreign";
  /** Its folder, or for a foreign one the file that registers it. */
  path: string;
  /** Why it cannot run, as a clause. */
  broken?: string;
  /** Whether what it lacks is a script that `prepare` does not bring. */
  lacksScript?: boolean;
}

function goneFrom(folder: string): string[] {
  const delivered = Object.keys(unlessBroken(() => readMarker(folder))?.files ?? {});
  return delivered.filter((file) => !NOT_RUN.test(file) && !isFile(join(folder, file)));
}

/** Named by its file and not by its command, which may hold a secret. */
function foreignHook(path: string, scope: Scope, event: string, broken?: string): ExpectedHook {
  return { id: path, scope, event, matchers: [], kind: "foreign", path, broken };
}

function hooksIn(subject: Subject, support: HookSupport, prepared: Prepared, commands: Registration[]): ExpectedHook[] {
  const { scope, pathOf, foldersIn, entriesIn } = prepared;
  const { registry, program } = support;
  const [root, runnerFile] = [pathOf(support.folder), pathOf(program.file)];
  const registryFile = registry ? pathOf(registry.file) : "";
  const read = settingsReader(hostPlaces(subject.workspace), []);
  const registered = registry ? registeredHooks(read(registryFile)) : [];
  const registeredIds = registered.flatMap(({ command = "" }) => registry?.hookIdOf(command) ?? []);
  const handlers = groupBy(
    findHandlers(root, () => undefined),
    ({ id }) => id,
  );
  const ids = new Set([
    ...listFolder(root).flatMap(({ name }) =>
      !name.startsWith(".") && isFile(join(root, name, HOOK_SPEC_FILE)) ? [name] : [],
    ),
    ...foldersIn(support.folder),
    ...(registry ? entriesIn(registry.file, "hooks") : []),
    ...registeredIds,
  ]);

  function whyBroken(id: string): string | undefined {
    if (registry && !registeredIds.includes(id)) return `it is no longer registered in ${registryFile}`;
    if (registry && id === OWN_HOOK_ID) return undefined;
    if (!handlers.has(id)) return `its folder, or the ${HOOK_SPEC_FILE} in it, is gone or damaged`;
    if (!isFile(runnerFile)) return `${runnerFile}, which starts it, is gone`;
    const gone = goneFrom(join(root, id));
    return gone.length > 0 ? `${nameSome(gone)} ${gone.length === 1 ? "is" : "are"} gone from its folder` : undefined;
  }

  const kitbags = [...ids].sort().flatMap((id): ExpectedHook[] => {
    const path = join(root, id);
    const damage = whyBroken(id);
    const own = damage ? [] : commands.filter((one) => realLocation(one.path) === realLocation(path));
    const lack = own.map(scriptFault).find(Boolean);
    const hook = {
      id,
      scope,
      kind: "delivered",
      path,
      broken: damage ?? lack,
      lacksScript: lack !== undefined,
    } as const;
    if (id === OWN_HOOK_ID) return OWN_EVENTS.map((event) => ({ ...hook, kind: "own", event, matchers: [undefined] }));
    const byEvent = [...groupBy(handlers.get(id) ?? [], ({ event }) => event)];
    if (byEvent.length === 0) return [{ ...hook, matchers: [] }];
    return byEvent.map(([event, group]) => ({ ...hook, event, matchers: group.map(({ matcher }) => matcher) }));
  });
  const commandless = registered.filter(({ command }) => command === undefined);
  return [...kitbags, ...commandless.map(({ event }) => foreignHook(registryFile, scope, event))];
}

export async function expectedHooks(subject: Subject, prepared: Prepared[]): Promise<ExpectedHook[]> {
  const { hooks } = subject.host;
  const commands = await hookRegistrations(subject);
  const all = prepared.flatMap((one) => (hooks ? hooksIn(subject, hooks, one, commands) : []));
  const places = hostPlaces(subject.workspace);
  const foreign = commands
    .filter(({ delivered }) => !delivered)
    .map((one) =>
      foreignHook(one.path, isRepositoryFile(places, one.path) ? "project" : "global", one.name, scriptFault(one)),
    );
  // kitbag's own hook answers once, however often it is registered.
  const ownScope = all.find(({ kind }) => kind === "own")?.scope;
  return [...all.filter(({ kind, scope }) => kind !== "own" || scope === ownScope), ...foreign];
}
