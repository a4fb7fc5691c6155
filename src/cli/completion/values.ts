import type { WorkspaceOptions } from "../../config/workspace.js";

export interface Candidate {
  word: string;
  description?: string;
}

/** `earlier` are the command's arguments before this one, and `typed` is the start of it. */
type Source = (options: WorkspaceOptions, earlier: string[], typed: string) => Promise<Candidate[]>;

const openLibrary = async (options: WorkspaceOptions) =>
  (await import("../../disclosure/open-library.js")).openLibrary(options);

const fixed =
  (...words: string[]): Source =>
  async () =>
    words.map((word) => ({ word }));

const hosts: Source = async () =>
  (await import("../../hosts/hosts.js")).HOSTS.map(({ id, name }) => ({ word: id, description: name }));

const phases: Source = async () => (await import("../../skill/manifest.js")).PHASES.map((word) => ({ word }));

function skills(layer?: string): Source {
  return async (options, _, typed) =>
    (await (await openLibrary(options)).list())
      .filter((skill) => layer === undefined || skill.layer === layer)
      .map(({ id, qualifiedId, description }) => ({ word: typed.startsWith("@") ? qualifiedId : id, description }));
}

const disabledSkills: Source = async (options) =>
  (await (await openLibrary(options)).listDisabled()).map(({ id, description }) => ({ word: id, description }));

const resources: Source = async (options, [id = ""]) =>
  (await (await openLibrary(options)).show(id)).skill.resources.map(({ path }) => ({ word: path }));

const packages: Source = async (options) =>
  (await (await import("../../install/list-packages.js")).listPackages(options)).packages.map(({ name, url }) => ({
    word: name,
    description: url,
  }));

const packageSkills: Source = (options, earlier) => skills("package")(options, earlier, "@");

/** By a command's name and its argument or flag as declared. Else by the name of the value, in any command. */
export const SOURCES: Readonly<Record<string, Source | "files">> = {
  "show id": skills(),
  "load id": skills(),
  "read id": skills(),
  "read path": resources,
  "export id": skills(),
  "onboard id": skills(),
  "script skill": skills(),
  "script args": "files",
  "run args": "files",
  "disable id": skills(),
  "enable id": disabledSkills,
  "eject id": skills("builtin"),
  "stow id": skills("operator"),
  "stow --keep": skills("operator"),
  "update name": packages,
  "remove name": packages,
  "alias skill": packageSkills,
  "add source": "files",
  "new id": fixed("skill", "reference", "hook", "mcp", "plugin", "root"),
  "frontend render --route": fixed(),
  "artifact show id": "files",
  "artifact present id": "files",
  host: hosts,
  adapter: hosts,
  phase: phases,
  file: "files",
  folder: "files",
  path: "files",
};
