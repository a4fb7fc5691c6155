import { isAbsolute, join, resolve } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import { groupBy } from "../base/records.js";
import type { Workspace } from "../config/workspace.js";
import { registeredHooks } from "../hosts/hook-registry.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces } from "../hosts/hosts.js";
import type { HostPlaces, SettingsReader } from "../hosts/places.js";
import { isRepositoryFile, settingsReader } from "../hosts/read-settings.js";
import { FOLDER_VARIABLE } from "../portable/artifact.js";
import type { Variable } from "../portable/template.js";
import { OWN_ID } from "../prepare/own-parts.js";
import type { Delivered } from "./delivered.js";
import type { Delivery } from "./delivery.js";
import { expandFolders, firstCommand, scriptOf } from "./plain-command.js";
import { type Start, startOfConnection, startsInFolder } from "./starts.js";

export interface Body {
  path: string;
  /** It is written from the working directory. */
  isRelative: boolean;
  /** No interpreter is named, so it must be executable. */
  isRunItself: boolean;
}

/** A hook or server that a host would start here. */
export interface Registration {
  host: Host;
  kind: "hook" | "server";
  /** Its id, or for the user's own hook its event. */
  name: string;
  /** The settings file that holds it, or the folder that kitbag delivered. */
  path: string;
  /** Absent for the user's own. */
  delivered?: Delivered;
  /** The program that is looked up on PATH, where that can be told. */
  program?: string;
  /** The file that it runs, where that can be told. */
  body?: Body;
  /** Those of the environment, without a fallback. */
  variables: string[];
}

type Subject = Pick<Registration, "host" | "kind" | "name" | "path" | "delivered">;

/** Each host that names the project's folder does so in this way. */
const PROJECT_FOLDER = /^[A-Z]+_PROJECT_DIR$/;

function registrationOf(places: HostPlaces, subject: Subject, start: Start): Registration {
  const { delivered, path } = subject;
  function folderOf(variable: string): string | undefined {
    if (variable === "HOME") return places.home;
    if (variable === FOLDER_VARIABLE) return delivered?.folder;
    // What a user-level command finds in one project says nothing about the others.
    return PROJECT_FOLDER.test(variable) && isRepositoryFile(places, path) ? places.projectRoot : undefined;
  }
  const isFromEnvironment = ({ name, fallback }: Variable): boolean =>
    fallback === undefined && name !== FOLDER_VARIABLE && !PROJECT_FOLDER.test(name);
  const [first, script] = [start.words[0], scriptOf(start.words)].map((word) => word && expandFolders(word, folderOf));
  const isRunItself = first !== undefined && /[/\\]/.test(first);
  const file = script || (isRunItself ? first : undefined);
  const isPlaced = file && (isAbsolute(file) || (isRepositoryFile(places, path) && !start.hasOwnFolder));
  return {
    ...subject,
    program: isRunItself || start.hasOwnPath ? undefined : first || undefined,
    body: isPlaced
      ? { path: resolve(places.projectRoot, file), isRelative: !isAbsolute(file), isRunItself: !script }
      : undefined,
    variables: start.variables.filter(isFromEnvironment).map(({ name }) => name),
  };
}

function usersHooks(host: Host, places: HostPlaces, read: SettingsReader): Registration[] {
  const registry = host.hooks?.registry;
  if (!registry) return [];
  const shared = join(places.projectRoot, registry.file.project);
  // The last is where a person keeps what the team is not to get.
  const files = new Set([registry.file.user(places), shared, shared.replace(/\.json$/, ".local.json")]);
  return [...files].flatMap((path) =>
    registeredHooks(read(path)).flatMap(({ event: name, command }) =>
      command === undefined || registry.hookIdOf(command)
        ? []
        : registrationOf(places, { host, kind: "hook", name, path }, { words: firstCommand(command), variables: [] }),
    ),
  );
}

function serversInSettings(
  host: Host,
  places: HostPlaces,
  read: SettingsReader,
  deliveries: Delivery[],
): Registration[] {
  const enabled = host.mcp.enabledServers(places, read);
  const inForce = [...groupBy(enabled, ({ name }) => name).values()].map(([strongest]) => strongest);
  return inForce.flatMap(({ name, file, entry }) => {
    const scope = isRepositoryFile(places, file) ? "project" : "global";
    const delivered = deliveries
      .find(({ target }) => target.scope === scope)
      ?.delivered.find((part) => part.host === host && part.kind === "server" && part.id === name);
    const subject = { host, kind: "server", name, path: file, delivered } as const;
    const connection = host.mcp.connection(entry, places);
    if (delivered?.folder) return inFolder(places, subject, delivered);
    return connection ? [registrationOf(places, subject, startOfConnection(connection, delivered !== undefined))] : [];
  });
}

/** Node starts kitbag's runner or launcher, which starts what the folder says. */
function inFolder(places: HostPlaces, subject: Subject, delivered: Delivered): Registration[] {
  // A damaged file in a delivered folder is an edit, which the drift check reports.
  const read = settingsReader(places, []);
  const starts = delivered.id === OWN_ID ? [] : startsInFolder(delivered, read);
  return [{ words: ["node"], variables: [] }, ...starts].map((start) => registrationOf(places, subject, start));
}

/** A settings file that cannot be read is noted in `broken`, and holds nothing. */
export function readRegistrations(
  workspace: Workspace,
  hosts: Host[],
  deliveries: Delivery[],
  broken: Diagnostic[],
): Registration[] {
  const places = hostPlaces(workspace);
  const read = settingsReader(places, broken);
  const deliveredHooks = deliveries.flatMap(({ delivered }) => delivered.filter(({ kind }) => kind === "hook"));
  return [
    ...deliveredHooks.flatMap((delivered) => {
      const { host, id: name, folder: path } = delivered;
      return path ? inFolder(places, { host, kind: "hook", name, path, delivered }, delivered) : [];
    }),
    ...hosts.flatMap((host) => [
      ...usersHooks(host, places, read),
      ...serversInSettings(host, places, read, deliveries),
    ]),
  ];
}

export function describeRegistration({ host, kind, name, delivered }: Registration): string {
  if (delivered) return `the ${kind === "hook" ? "hook" : "MCP server"} ${delivered.source ?? name}`;
  return kind === "hook" ? `${host.name}'s ${name} hook` : `${host.name}'s MCP server ${name}`;
}
