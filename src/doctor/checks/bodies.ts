import { join } from "node:path";
import { hookProblems } from "../../authoring/check-hook.js";
import { unlessBroken } from "../../base/errors.js";
import { isExecutable, leadsOutside, statIfExists } from "../../base/files.js";
import { isInside, portableRelative } from "../../base/paths.js";
import { shellWord } from "../../base/text.js";
import { readJsonFile } from "../../catalog/json-file.js";
import { HOOK_FILE } from "../../catalog/kinds.js";
import { hostPlaces } from "../../hosts/hosts.js";
import { isRepositoryFile } from "../../hosts/read-settings.js";
import { adopt, byRunning, type Check, type Fault, fault } from "../check.js";
import type { Delivery } from "../delivery.js";
import { lostFiles } from "../lost-files.js";
import { byRestoring } from "../prepare-fix.js";
import { type Body, describeRegistration, type Registration } from "../registrations.js";
import { lacksLibrary, type Survey } from "../survey.js";
import { saidAbout } from "../topics.js";

/** The trust and packages checks speak for these. */
const ABOUT_REMOTES = ["HELD_BACK", "CATALOG_NOT_FETCHED"];

function inCatalogs({ library }: Survey): Fault[] {
  return [library?.catalogs.project, library?.catalogs.personal]
    .flatMap((opened) => (opened ? [...opened.diagnostics, ...opened.catalog.diagnostics] : []))
    .filter(({ code, severity }) => severity !== "info" && !ABOUT_REMOTES.includes(code))
    .map((diagnostic) => adopt(diagnostic, "Correct the entry, or remove it."));
}

function inChosenHooks({ inference }: Delivery): Fault[] {
  const { catalog, chosen } = inference?.rehearsal.selected ?? {};
  return (chosen?.hooks ?? []).flatMap((item) => {
    const hook = catalog?.parts.hook(item).part;
    const file = hook && item.body && readJsonFile(join(item.body, HOOK_FILE));
    return hook && file ? hookProblems(hook, file).map((problem) => adopt(problem)) : [];
  });
}

function inDelivered(delivery: Delivery, { options }: Survey): Fault[] {
  return lostFiles(delivery, ["hook", "server"]).map(({ part, place, path }) => {
    const { host, kind, id, folder } = part;
    const fix = byRestoring(delivery, options, part);
    const what = place === folder ? `the ${kind === "hook" ? "hook" : "MCP server"} ${id}` : "kitbag's hooks";
    return fault("error", "BODY_MISSING", `This is gone, so ${host.name} cannot run ${what}`, fix, { path });
  });
}

/** The files that kitbag wrote, and those that a catalog's hook should bring, are checked above. */
function isSeenElsewhere({ kind, delivered }: Registration, { path, isRelative }: Body): boolean {
  const { folder, marker, catalog } = delivered ?? {};
  if (!folder || !marker) return false;
  if (kind === "hook" && catalog) return isRelative || isInside(folder, path);
  return Object.hasOwn(marker.files, portableRelative(folder, path));
}

function behindRegistration({ workspace, trusted }: Survey, registration: Registration): Fault[] {
  const { body, path, delivered, kind } = registration;
  if (!body || delivered?.secrets || isSeenElsewhere(registration, body)) return [];
  const root = workspace.project.repositoryRoot;
  const isStrangers = !trusted && isRepositoryFile(hostPlaces(workspace), path);
  if (isStrangers && (!isInside(root, body.path) || unlessBroken(() => leadsOutside(root, body.path)) !== false))
    return [];

  const subject = describeRegistration(registration);
  const stats = unlessBroken(() => statIfExists(body.path));
  if (!stats) {
    const hint = delivered
      ? "Put the file there, or correct the command where it is defined and prepare again."
      : `Put the file there, or correct or remove the ${kind} in ${path}.`;
    return [
      fault("error", "BODY_MISSING", `There is no such file, and ${subject} runs it`, { hint }, { path: body.path }),
    ];
  }
  if (!body.isRunItself || isExecutable(stats) || process.platform === "win32") return [];
  const fix = byRunning(`chmod +x ${shellWord(body.path)}`);
  return [
    fault("error", "BODY_NOT_EXECUTABLE", `This is not executable, and ${subject} runs it`, fix, { path: body.path }),
  ];
}

export const bodies: Check = {
  id: "bodies",
  title: "Catalog, hook and server files",
  run: (survey) => [
    ...inCatalogs(survey),
    ...saidAbout("bodies", survey.deliveries).map((diagnostic) => adopt(diagnostic)),
    ...survey.deliveries.flatMap((delivery) => [...inChosenHooks(delivery), ...inDelivered(delivery, survey)]),
    ...survey.registrations.flatMap((registration) => behindRegistration(survey, registration)),
  ],
  isPartial: lacksLibrary,
};
