import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { refuseLinkOutside } from "../base/files.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { HOSTS, installedHosts } from "../hosts/hosts.js";
import { readRecord } from "../ownership/record.js";
import { globalRecordFile, PROJECT_RECORD } from "../ownership/record-file.js";

/** The hosts that may run here: those that are installed, named in the settings, or prepared in either scope. */
export function hostsHere(workspace: Workspace): Host[] {
  const { project, folders, settings } = workspace;
  const records = [
    unlessBroken(() => readRecord(refuseLinkOutside(project.repositoryRoot, join(project.root, PROJECT_RECORD)))),
    unlessBroken(() => readRecord(globalRecordFile(folders))),
  ];
  const named = [...settings.hosts, ...records.flatMap((record) => record?.hosts ?? [])];
  const installed = installedHosts(workspace);
  return HOSTS.filter((host) => installed.includes(host) || named.includes(host.id));
}
