import { basename, join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { ancestors } from "../base/paths.js";
import { isHidden, readAsHost } from "../disclosure/native-listing-read.js";
import { bundlesIn, type FoundBundle } from "../disclosure/native-listing-walk.js";
import { hostPlaces, projectFoldersOf, userFoldersOf } from "../hosts/hosts.js";
import type { Scope } from "../hosts/places.js";
import { HIDING_KEY } from "../skill/markdown-skill.js";
import type { Prepared } from "./prepared.js";
import type { Subject } from "./session.js";

export interface ExpectedSkill {
  /** What the host calls it. */
  name: string;
  path: string;
  scope: Scope;
  prepared: boolean;
  /** Empty where it declares none, and hosts then make one up or drop it. */
  description: string;
  hidden: boolean;
  /** Whether the host may keep it for later in a session. */
  postponed?: boolean;
  /** Some hosts take it for a file without front matter. */
  hasByteOrderMark?: boolean;
  /** Why the host cannot list it from here. */
  obstacle?: "gone" | "unreadable" | "out-of-reach";
}

const HIDES = /^(true|yes|on|1)$/i;

function describe({ workspace: { settings }, host, probe }: Subject, bundle: FoundBundle, scope: Scope): ExpectedSkill {
  const { path, delivered } = bundle;
  const read = unlessBroken(() => readAsHost(bundle, settings));
  const found = { name: basename(path), path, scope, prepared: delivered };
  if (!read) return { ...found, description: "", hidden: false, obstacle: "unreadable" };
  const { text, data, name, description } = read;
  return {
    ...found,
    name: (!host.skills.reach.namesByFolder && name) || found.name,
    description,
    hasByteOrderMark: text.startsWith("\uFEFF"),
    hidden: HIDES.test(String(data[HIDING_KEY])) || unlessBroken(() => isHidden(bundle, data, host)) === true,
    postponed: probe.postponedBy !== undefined && data[probe.postponedBy] !== undefined,
  };
}

/** Every skill in the host's folders, hidden ones and the losers of a clash too, and those that were delivered but are gone. */
export function expectedSkills(subject: Subject, prepared: Prepared[]): ExpectedSkill[] {
  const { workspace, host } = subject;
  const { cwd, env, project } = workspace;
  const { folder, privateFolder, reach } = host.skills;
  const ofUser = userFoldersOf(host, hostPlaces(workspace));
  const ofProject = ancestors(cwd, project.repositoryRoot).flatMap((directory) =>
    projectFoldersOf(host).map((name) => ({
      root: join(directory, name),
      scope: "project" as const,
      isReached: directory === cwd || !reach.onlyWhereStarted.includes(name),
    })),
  );
  const places = [
    ...ofProject.filter(({ root }) => !ofUser.includes(root)),
    ...ofUser.map((root) => ({ root, scope: "global" as const, isReached: true })),
  ];

  const files = new Set<string>();
  const paths = new Set<string>();
  const found = places.flatMap(({ root, scope, isReached }) =>
    (reach.skips(root, env) ? [] : bundlesIn(root, host)).flatMap((bundle): ExpectedSkill[] => {
      paths.add(bundle.path);
      if (files.has(bundle.file)) return [];
      files.add(bundle.file);
      return [{ ...describe(subject, bundle, scope), ...(!isReached && { obstacle: "out-of-reach" as const }) }];
    }),
  );
  const gone = prepared.flatMap(({ scope, foldersIn, pathOf }) =>
    [folder, privateFolder ?? []].flat().flatMap((parent) =>
      foldersIn(parent)
        .map((name) => ({ name, path: join(pathOf(parent), name) }))
        .filter(({ path }) => !paths.has(path))
        .map((one) => ({ ...one, scope, prepared: true, description: "", hidden: false, obstacle: "gone" as const })),
    ),
  );
  return [...found, ...gone];
}
