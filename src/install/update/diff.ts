import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { oneLine } from "../../base/text.js";
import { resourceFile } from "../../library/library-skill.js";
import type { ScannedSkill } from "../../library/scan.js";
import type { Hook, Server } from "../../portable/artifact.js";
import { generated, type WantedFile } from "../../portable/files.js";
import { textOf, unifiedDiff } from "../../prepare/changes.js";
import { filesOf, previewHook, previewServer } from "../part-preview.js";
import type { Version } from "./updatable.js";

type NamedFile = [name: string, file: WantedFile];

function skillFiles(skill: ScannedSkill): NamedFile[] {
  const { id, entry, fileHash, resources } = skill;
  return [
    [`${id}/${basename(entry.file)}`, { copyOf: entry.file, hash: fileHash, executable: false }],
    ...resources.map(
      ({ path, hash, executable }): NamedFile => [
        `${id}/${path}`,
        { copyOf: resourceFile(skill, path), hash, executable },
      ],
    ),
  ];
}

function partFiles(name: string, part: Hook | Server, preview: object): NamedFile[] {
  const definition = generated(`${JSON.stringify({ ...preview, files: undefined }, null, 2)}\n`);
  return [[name, definition], ...[...filesOf(part)].map(([path, file]): NamedFile => [`${name}/${path}`, file])];
}

function filesOfVersion({ skills, hooks, servers }: Version): Map<string, WantedFile> {
  return new Map([
    ...skills.flatMap(skillFiles),
    ...hooks.flatMap((hook) => partFiles(`hook ${hook.id}`, hook, previewHook(hook))),
    ...servers.flatMap((server) => partFiles(`server ${server.id}`, server, previewServer(server))),
  ]);
}

const contentOf = (file: WantedFile): string | undefined =>
  "text" in file ? file.text : textOf(realpathSync(file.copyOf));

function fileDiff(name: string, before: WantedFile | undefined, after: WantedFile | undefined): string {
  if (!after) return `${name} is removed\n`;
  const isSameMode = Boolean(before?.executable) === Boolean(after.executable);
  const mode = isSameMode ? "" : `${name} is ${after.executable ? "now" : "no longer"} executable\n`;
  if (before?.hash === after.hash) return mode;
  const [old, now] = [before ? contentOf(before) : "", contentOf(after)];
  if (old !== undefined && now !== undefined) return mode + unifiedDiff(name, old, now);
  return `${mode}${name} is ${before ? "replaced" : "added"}, and is binary or too large to show\n`;
}

/**
 * A unified diff of all that reaches the user. It is not git's, since a package's own .gitattributes can hide a file
 * from that.
 */
export function versionDiff(before: Version, after: Version): string {
  const [old, now] = [filesOfVersion(before), filesOfVersion(after)];
  const names = [...new Set([...now.keys(), ...old.keys()])];
  return names.map((name) => fileDiff(oneLine(name), old.get(name), now.get(name))).join("");
}
