import { resolve } from "node:path";
import type { Diagnostic } from "../../base/diagnostics.js";
import { nameSome, shellWord } from "../../base/text.js";
import type { ArtifactIds } from "../../catalog/catalog.js";
import type { Change } from "../../prepare/types.js";
import { adopt, type Check, type Fault, fault } from "../check.js";
import type { Delivery } from "../delivery.js";
import { pendingTakeover, unnamedCatalog } from "../from-air.js";
import { idsIn } from "../infer-flags.js";
import { lostFiles } from "../lost-files.js";
import { byPreparing, byRestoring, flagWords } from "../prepare-fix.js";
import { lacksPlan, type Survey } from "../survey.js";
import { saidAbout } from "../topics.js";
import type { DoctorOptions } from "../types.js";

const EDITS: Readonly<Record<string, string | undefined>> = {
  FILE_EDITED: "This delivered file was edited",
  FILE_CONFLICT: "This delivered file was edited, and its source has changed too",
};

const STATES: Record<Change["action"], { code: string; state: string }> = {
  add: { code: "DELIVERY_MISSING", state: "is missing" },
  update: { code: "DELIVERY_STALE", state: "is out of date" },
  remove: { code: "DELIVERY_STALE", state: "is no longer wanted" },
};

function hostFaults(delivery: Delivery, options: DoctorOptions): Fault[] {
  const { hosts, configured, prepared, settingsFile, target, inference } = delivery;
  const global = target.scope === "global";
  const fresh = hosts.filter((host) => !prepared.includes(host)).map(({ name }) => name);
  const message = `${global ? "Your own kit" : "This project"} has not been prepared for ${fresh.join(", ")}`;
  const isDue = fresh.length > 0 && inference?.rehearsal.changes.length;
  const unlisted = configured.length > 0 ? hosts.filter((host) => !configured.includes(host)) : [];
  return [
    ...(isDue ? [fault("error", "NOT_PREPARED", message, byPreparing(delivery, options))] : []),
    ...unlisted.map(({ id, name }) => {
      const message = `${name} was prepared, but is not in "hosts", so a run that names no host takes its files away`;
      const hint = `Add "${id}" to "hosts" there, or run \`kitbag clean ${id}${global ? " --global" : ""}\`.`;
      return fault("warning", "HOST_NOT_LISTED", message, { hint }, { path: settingsFile });
    }),
  ];
}

function listsWithIds(ids: ArtifactIds = {}): ArtifactIds | undefined {
  const lists = Object.entries(ids).filter(([, list]) => list.length > 0);
  return lists.length > 0 ? Object.fromEntries(lists) : undefined;
}

/** Flags and settings that changed since leave the same trace, so both ways out are given. */
function selectionFaults(delivery: Delivery, options: DoctorOptions): Fault[] {
  const { inference, settingsFile: path } = delivery;
  if (!inference) return [];
  const { root, select, without, all } = inference.flags;
  const toSettings = (values: object): string => `merge ${JSON.stringify(values)} into ${path}`;
  const settings = { root, select: listsWithIds(select), without: listsWithIds(without) };
  if (inference.isSaid && (root !== undefined || settings.select)) {
    const message = `What is delivered is what ${flagWords({ root, select, without }).join(" ")} selects, which the settings do not say`;
    const hint = `To keep it, ${toSettings(settings)}. If it is the settings that you want, prepare again without those flags.`;
    return [fault("warning", "SELECTION_DIFFERS", message, { hint })];
  }
  if (!settings.without) return [];
  const { hint } = byPreparing(delivery, options, { flags: { root, select, all }, purpose: "if they are new" });
  const message = `The catalog selects these, and they are not delivered: ${nameSome(idsIn(without))}`;
  const fix = { hint: `${hint} If you left them out on purpose, ${toSettings(settings)}.` };
  return [fault("warning", "SELECTION_DIFFERS", message, fix)];
}

function fileFaults(delivery: Delivery, options: DoctorOptions): Fault[] {
  const { target, hosts, prepared, inference } = delivery;
  const fix = byPreparing(delivery, options);
  const lost = lostFiles(delivery, ["skill", "hook", "server"]);
  const lostPlaces = new Set(lost.map(({ place }) => place));
  // Until a first run, every file is a change, and one finding says so.
  const changes = hosts.every((host) => prepared.includes(host)) ? (inference?.rehearsal.changes ?? []) : [];
  return [
    ...lost
      .filter(({ part }) => part.kind === "skill")
      .map(({ part, path }) =>
        fault("error", "DELIVERY_MISSING", "This was delivered, and is gone", byRestoring(delivery, options, part), {
          path,
        }),
      ),
    ...changes.flatMap(({ action, kind, key, path: relative }) => {
      const [{ code, state }, path] = [STATES[action], resolve(target.root, relative)];
      const subject = key ? `The entry ${key}` : `This ${kind}`;
      return lostPlaces.has(path)
        ? []
        : [fault(action === "add" ? "error" : "warning", code, `${subject} ${state}`, fix, { path })];
    }),
  ];
}

function withFix(delivery: Delivery, options: DoctorOptions, said: Diagnostic): Fault {
  const { code, message } = said;
  if (code === "SELECTION_MISSING") {
    const unasked = nameSome(delivery.inference?.rehearsal.plan?.unasked ?? []);
    const own = unnamedCatalog(delivery.inference?.rehearsal.selected.library);
    const naming = own
      ? `If it is your own, run \`kitbag doctor --config ${shellWord(own)}\``
      : "Give `kitbag doctor` the --config that `prepare` had";
    const hint = `${naming}, or name the catalog under "catalogs" in the settings.`;
    return fault(
      "info",
      code,
      `These came from a catalog that is not named here, so they were not compared: ${unasked}`,
      { hint },
    );
  }
  if (code === "NOTHING_SELECTED") {
    const hint = `${said.hint} The flags are those of \`kitbag prepare\`, and the settings are ${delivery.settingsFile}.`;
    // The user's own catalog may well be there for its on-demand skills alone.
    return { ...said, hint, severity: delivery.target.scope === "global" ? "info" : said.severity };
  }
  if (code === "RECORD_CLAIM_REFUSED") return { ...said, ...byPreparing(delivery, options) };
  if (!(code in EDITS) && code !== "SETTING_EDITED") return adopt(said);
  const purpose = "to replace every edit after a backup. To keep one, make it in the source first";
  return { ...said, message: EDITS[code] ?? message, ...byPreparing(delivery, options, { force: true, purpose }) };
}

function airFaults(survey: Survey): Fault[] {
  const takeover = pendingTakeover(survey);
  if (!takeover?.fix) return [];
  const message = `AIR wrote these, and kitbag does not keep them current: ${nameSome(takeover.ids)}`;
  return [fault("info", "AIR_NOT_TAKEN_OVER", message, takeover.fix)];
}

export const drift: Check = {
  id: "drift",
  title: "Delivered files",
  run(survey) {
    const { deliveries, options } = survey;
    return [
      ...airFaults(survey),
      ...deliveries.flatMap((delivery) => [
        ...hostFaults(delivery, options),
        ...selectionFaults(delivery, options),
        ...fileFaults(delivery, options),
        ...saidAbout("drift", [delivery]).map((said) => withFix(delivery, options, said)),
      ]),
    ];
  },
  isPartial: lacksPlan,
};
