// What `prepare` has on record for a host. The record only says what to look for, so a forged one gains nothing.
import { basename, dirname, join } from "node:path";
import { realLocation } from "../base/paths.js";
import type { Arrivals, Step } from "../hosts/host.js";
import { hostPlaces } from "../hosts/hosts.js";
import type { HostPath, Scope } from "../hosts/places.js";
import { settingsReader } from "../hosts/read-settings.js";
import { readRecord } from "../ownership/record.js";
import { targetOf } from "../prepare/target.js";
import type { Subject } from "./session.js";

export interface Prepared {
  scope: Scope;
  /** Whether the host was delivered to in this scope. */
  isForHost: boolean;
  /** The command that delivers it again. */
  command: string;
  pathOf(path: HostPath): string;
  /** The names of the folders that were delivered into this one. */
  foldersIn(folder: HostPath): string[];
  /** The names of the entries that were written under `key` of this file. */
  entriesIn(file: HostPath, key: string): string[];
  /** What the user must still do in the host before it heeds things of this kind. */
  stepsLeft(kind: "skills" | "servers" | "hooks"): Step[];
}

function preparedIn({ workspace, host }: Subject, scope: Scope): Prepared {
  const { root, recordFile } = targetOf(workspace, scope === "global");
  const places = hostPlaces(workspace);
  const stored = readRecord(recordFile);
  const record = stored?.hosts.includes(host.id) ? stored : undefined;
  const pathOf = (path: HostPath): string => (scope === "global" ? path.user(places) : join(root, path.project));
  const isAt = (claimed: string, path: string): boolean => join(root, claimed) === realLocation(path);
  const namesOf = (file: HostPath): string[] => [
    pathOf(file),
    ...(file.alternatives ?? []).map((name) => join(dirname(pathOf(file)), name)),
  ];
  return {
    scope,
    isForHost: record !== undefined,
    command: `\`kitbag prepare ${host.id}${scope === "global" ? " --global" : ""}\``,
    pathOf,
    foldersIn: (folder) =>
      Object.keys(record?.folders ?? {}).flatMap((path) =>
        isAt(dirname(path), pathOf(folder)) ? [basename(path)] : [],
      ),
    entriesIn: (file, key) =>
      (record?.settings ?? []).flatMap(({ file: claimed, at: [table, name] }) =>
        table === key && name && namesOf(file).some((path) => isAt(claimed, path)) ? [name] : [],
      ),
    stepsLeft(kind) {
      const arrivals: Arrivals = { scope, skills: false, servers: false, hooks: false, [kind]: true };
      return host.stepsLeft(arrivals, places, settingsReader(places, []));
    },
  };
}

export function readPrepared(subject: Subject): Record<Scope, Prepared> {
  return { project: preparedIn(subject, "project"), global: preparedIn(subject, "global") };
}
