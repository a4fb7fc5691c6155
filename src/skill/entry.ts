import { basename, dirname, extname } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import { pathBelow } from "../base/paths.js";
import { realPath, statSync } from "../base/read.js";
import type { FileStats } from "../base/stamp.js";
import type { BundleFile } from "./bundle.js";
import { aliasedId, type Renaming } from "./renaming.js";

const README = /^readme(\..+)?\.md$/i;
// Only in capitals: `changelog.md` and `security.md` are plausible skills.
const PROJECT_DOCUMENT =
  /^(README.*|AGENTS|CLAUDE|GEMINI|CHANGELOG|CONTRIBUTING|LICENSE|NOTICE|SECURITY|INDEX|TODO)\.md$/;

/** A file or folder that may hold a skill. Nothing of it has been read yet. */
export interface SkillEntry {
  form: "bundle" | "file" | "flat";
  /** The folder or file name, which is the id of any skill but a flat manifest. */
  name: string;
  /** At a package's root, where the front matter's `name` is the id. */
  namesItself: boolean;
  /** A single file at a package's root, where most files are no skills. */
  mustDeclareItself: boolean;
  /** Where it was found, before any link is followed. */
  path: string;
  relativePath: string;
  /** The real path of the SKILL.md or single file. A bundle's resources lie beside it. */
  file: string;
  stats: FileStats;
  files: BundleFile[];
  /** The folders, links and examples whose change would concern this skill and no other. */
  folders: string[];
  /** For a catalog's skill: the real files of the resources that lie outside its folder, by resource path. */
  elsewhere?: Map<string, string>;
  /** For a catalog's skill: what the index says of it, which serves if the front matter has no description. */
  listedDescription?: string;
  /** For a skill of a package that has aliases. */
  renaming?: Renaming;
  diagnostics: Diagnostic[];
}

/** The id of an entry that could not be read. */
export function presumedId({ name, renaming }: SkillEntry): string {
  return aliasedId(renaming?.aliases, name);
}

export function fileOfResource({ file, elsewhere }: SkillEntry, path: string): string {
  return elsewhere?.get(path) ?? pathBelow(dirname(file), path);
}

/** The entry for one file that the user pointed at; undefined if its name rules it out. */
export function singleFileEntry(path: string): SkillEntry | undefined {
  const form = formOf(basename(path));
  return form && newEntry(form, { path, relativePath: basename(path), file: realPath(path) });
}

export function newEntry(
  form: SkillEntry["form"],
  place: Pick<SkillEntry, "path" | "relativePath" | "file">,
): SkillEntry {
  const name = basename(place.path, form === "bundle" ? "" : extname(place.path));
  const stats = statSync(place.file);
  return {
    ...place,
    form,
    name,
    namesItself: false,
    mustDeclareItself: false,
    stats,
    files: [],
    folders: [],
    diagnostics: [],
  };
}

/** What a single file would be, judged by its name. */
export function formOf(fileName: string): "file" | "flat" | undefined {
  if (/\.(ya?ml|toml)$/i.test(fileName)) return "flat";
  const isDocument = README.test(fileName) || PROJECT_DOCUMENT.test(fileName);
  return /\.md$/i.test(fileName) && !isDocument ? "file" : undefined;
}
