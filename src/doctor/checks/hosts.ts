import { statIfExists } from "../../base/files.js";
import { shellWord } from "../../base/text.js";
import { HOSTS, hostPlaces } from "../../hosts/hosts.js";
import { compareVersions, HOST_VERSIONS } from "../../hosts/versions.js";
import { adopt, byRunning, type Check, type Fault, fault } from "../check.js";
import type { Delivery } from "../delivery.js";
import type { HostState } from "../host-state.js";
import { gapHint } from "../leave-out.js";
import type { Survey } from "../survey.js";
import { saidAbout } from "../topics.js";
import type { Fix } from "../types.js";

const GAP_FIX = 'Do without it there, or take that host out of "hosts" in the settings.';

function howToGet({ host }: HostState): string {
  const { package: name, leastNode } = HOST_VERSIONS[host.id] ?? {};
  const node = leastNode ? `, under Node ${leastNode} or newer` : "";
  return name ? `, such as with \`npm install --global ${name}@latest\`${node}` : "";
}

function notInstalled({ workspace, deliveries }: Survey, state: HostState): Fault {
  const { name, program, id } = state.host;
  const undo = deliveries
    .filter(({ hosts }) => hosts.includes(state.host))
    .map(({ configured, settingsFile, target }) =>
      configured.includes(state.host)
        ? `take "${id}" out of "hosts" in ${settingsFile}`
        : `run \`kitbag clean ${id}${target.scope === "global" ? " --global" : ""}\``,
    );
  const hint = `Install it${howToGet(state)}.${undo.length > 0 ? ` If nobody uses it, ${undo.join(" and ")}.` : ""}`;
  // An editor's extension has a settings folder, and puts no program on PATH.
  return statIfExists(state.host.configFolder(hostPlaces(workspace)))
    ? fault("info", "HOST_NOT_INSTALLED", `${name} has a settings folder here, but ${program} is not on PATH`, { hint })
    : fault("warning", "HOST_NOT_INSTALLED", `${name} is not installed: ${program} is not on PATH`, { hint });
}

function programFaults(survey: Survey, state: HostState): Fault[] {
  const { host, answer, isInUse } = state;
  const { path, testedVersion } = state.report;
  if (!path) return isInUse ? [notInstalled(survey, state)] : [];
  if (!answer) {
    const message = `The ${host.program} on PATH is this untrusted repository's, so it was not run`;
    const hint = "Take its folder off PATH, or review the repository with `kitbag trust`.";
    return [fault("warning", "HOST_IN_REPOSITORY", message, { hint }, { path })];
  }
  if (!isInUse) return [];
  if (answer.version === undefined) {
    const asked = [host.program, ...(HOST_VERSIONS[host.id]?.args ?? [])].join(" ");
    const hint = `Run \`${asked}\` yourself. If it fails there too, install ${host.name} again${howToGet(state)}.`;
    return [fault("warning", "HOST_VERSION_UNKNOWN", `\`${asked}\` ${answer.failure}`, { hint })];
  }
  if (!testedVersion || compareVersions(answer.version, testedVersion) >= 0) return [];
  const message = `${host.name} ${answer.version} is older than ${testedVersion}, which kitbag is tested with`;
  return [fault("warning", "HOST_OUTDATED", message, { hint: `Update it${howToGet(state)}.` })];
}

function byChoosing({ deliveries, options }: Survey, ids: string[], purpose: string): Fix {
  const project = deliveries.find(({ target }) => target.scope === "project");
  if (!project) return byRunning(`kitbag prepare --global ${ids.join(" ")}`, purpose);
  if (options.target !== undefined)
    return byRunning(`kitbag prepare ${ids.join(" ")} ${shellWord(`--target=${options.target}`)}`, purpose);
  // Once the settings list any host, one that was only ever named on the command line would lose its files.
  const unlisted = project.prepared.filter((host) => !project.configured.includes(host)).map(({ id }) => id);
  return byRunning(`kitbag init ${[...unlisted, ...ids].map((id) => `--host ${id}`).join(" ")}`, purpose);
}

function choiceFaults(survey: Survey): Fault[] {
  const { hosts, deliveries, isLibraryWhole } = survey;
  if (!isLibraryWhole) return [];
  if (hosts.length === 0) {
    const ids = HOSTS.map(({ id }) => id).join(", ");
    const fix = {
      hint: `Install one and run \`kitbag init\`, or name one with \`kitbag init --host <host>\`: ${ids}.`,
    };
    return [fault("warning", "NO_HOSTS", "No host is installed or chosen", fix)];
  }
  const isSetUp = deliveries.some((delivery) => delivery.hosts.length > 0);
  // A settings folder alone may be a leftover, which is not worth a note once other hosts are chosen.
  const unchosen = hosts.filter(
    ({ report, isInUse }) => report.scopes.length === 0 && (!isSetUp || isInUse || report.path),
  );
  if (unchosen.length === 0) return [];
  const severity = isSetUp && !unchosen.some(({ isInUse }) => isInUse) ? "info" : "warning";
  const message = `kitbag delivers nothing to ${unchosen.map(({ host }) => host.name).join(", ")} here`;
  const ids = unchosen.map(({ host }) => host.id);
  return [fault(severity, "HOST_NOT_CONFIGURED", message, byChoosing(survey, ids, isSetUp ? "if you want it to" : ""))];
}

/** What a host cannot do is no fault of this machine's, and must not fail --strict for good. */
function gapFaults(delivery: Delivery): Fault[] {
  return saidAbout("hosts", [delivery]).map((gap) => ({
    ...adopt(gap, gapHint(delivery, gap) ?? GAP_FIX),
    severity: "info",
  }));
}

export const hosts: Check = {
  id: "hosts",
  title: "Hosts",
  run: (survey) => [
    ...survey.hosts.flatMap((state) => programFaults(survey, state)),
    ...choiceFaults(survey),
    ...survey.deliveries.flatMap(gapFaults),
  ],
};
