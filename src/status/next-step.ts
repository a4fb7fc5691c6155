import { hasErrors } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { nameSome } from "../base/text.js";
import type { CatalogPlaces } from "../catalog/locate.js";
import type { Delivered } from "../doctor/delivered.js";
import { projectDelivery } from "../doctor/delivery.js";
import { pendingTakeover } from "../doctor/from-air.js";
import { lostFiles } from "../doctor/lost-files.js";
import { byPreparing, byRestoring } from "../doctor/prepare-fix.js";
import type { FileSurvey } from "../doctor/survey.js";
import type { Scope } from "../hosts/places.js";
import { readStowRecord } from "../library/stow-record.js";
import type { NextStep, ProjectStatus } from "./types.js";
import { unselectedParts } from "./unselected.js";

type Standing = Omit<ProjectStatus, "next">;

const step = (command: string, reason: string): NextStep => ({ command, reason });
const hostWords = (hosts: string[]): string => hosts.join(" ") || "<host>";

function toDeliver({ deliveries }: Standing, survey: FileSurvey, scope: Scope): NextStep | undefined {
  const state = deliveries.find((delivery) => delivery.scope === scope)?.state;
  const delivery = survey.deliveries.find(({ target }) => target.scope === scope);
  if (!delivery || state === undefined || state === "current") return undefined;
  if (state === "edited") return step("kitbag doctor", "It names the edited files, and how to keep or drop the edits.");
  // A plain `prepare` would forget it.
  const isOutOfSight = ({ part }: { part: Delivered }): boolean => !byRestoring(delivery, survey.options, part).command;
  if (lostFiles(delivery, ["skill", "hook", "server"]).some(isOutOfSight))
    return step("kitbag doctor", "It names the delivered files that are gone, and how to get them back.");
  // It has the flags that the last run seems to have had, so that it undoes none of them.
  const command = state === "unknown" ? undefined : byPreparing(delivery, survey.options).command;
  if (command) return step(command, "It brings the hosts' files in line. Add --dry-run to look first.");
  return step("kitbag doctor", "It says why the hosts' files could not be compared.");
}

function toFetch({ packages, deliveries, installedHosts }: Standing): NextStep | undefined {
  if (!packages.some(({ status }) => status === "not-fetched")) return undefined;
  const hosts = deliveries.some(({ scope }) => scope === "project") ? "" : ` ${hostWords(installedHosts)}`;
  return step(`kitbag prepare${hosts}`, "It fetches the pinned packages, and delivers them.");
}

/** Whoever has chosen a host, and has no catalog that kitbag can find, may have left AIR behind. */
function toTakeOver(survey: FileSurvey, lacksHost: boolean): NextStep | undefined {
  const takeover = pendingTakeover(survey);
  if (!takeover || !(takeover.fix || lacksHost)) return undefined;
  return step(takeover.command, "It takes over what AIR wrote here. Add any --root that you gave AIR.");
}

/** For a project that has no host yet. */
function toUseCatalog({ installedHosts }: Standing, catalogs?: CatalogPlaces): NextStep | undefined {
  const reason = "It delivers what the catalog selects.";
  return catalogs?.project && step(`kitbag prepare ${hostWords(installedHosts)}`, reason);
}

function toSelect(survey: FileSurvey): NextStep | undefined {
  const delivery = projectDelivery(survey);
  const { hooks = [], mcpServers = [] } = delivery ? unselectedParts(delivery) : {};
  if (!delivery?.inference || hooks.length + mcpServers.length === 0) return undefined;
  const { flags } = delivery.inference;
  const select = {
    ...flags.select,
    hooks: [...(flags.select?.hooks ?? []), ...hooks],
    mcpServers: [...(flags.select?.mcpServers ?? []), ...mcpServers],
  };
  const { command } = byPreparing(delivery, survey.options, { flags: { ...flags, select } });
  const reason = `No host gets ${nameSome([...hooks, ...mcpServers])} until selected. To settle it, name each under "select" or "without" in kitbag.json.`;
  return command ? step(command, reason) : undefined;
}

function toStow({ ownListing }: Standing): NextStep | undefined {
  if (!ownListing || ownListing.bytes <= ownListing.budgetBytes) return undefined;
  return step("kitbag stow", "It shows what loading your own skills on demand would save, then asks.");
}

/** A project's delivery leads to stowed skills too, but they used to be there in every folder. */
function toReachStowed({ deliveries, installedHosts }: Standing, { workspace }: FileSurvey): NextStep | undefined {
  if (deliveries.some(({ scope }) => scope === "global")) return undefined;
  if (!unlessBroken(() => readStowRecord(workspace))?.parcels.length) return undefined;
  const reason = "It lets your hosts find the stowed skills in every folder.";
  return step(`kitbag prepare --global ${hostWords(installedHosts)}`, reason);
}

function toBegin({ project, deliveries, installedHosts }: Standing): NextStep | undefined {
  if (project && !deliveries.some(({ scope }) => scope === "project")) {
    const command = installedHosts.length > 0 ? "kitbag init" : "kitbag init --host <host>";
    return step(command, "It writes kitbag.json, and leads your hosts to the skills.");
  }
  if (deliveries.length > 0) return undefined;
  const reason = "It lets your hosts find the skills in every folder. For one project, run `kitbag init` in it.";
  return step(`kitbag prepare --global ${hostWords(installedHosts)}`, reason);
}

function toUse({ project, packages, skills }: Standing): NextStep {
  if (packages.length + skills.repository + skills.operator + skills.package > 0)
    return step('kitbag match "<task>"', "All is in place. This shows which skills a task would bring up.");
  return step(`kitbag add <git url>${project ? "" : " --global"}`, "It shows a repository's skills, then asks.");
}

/** What blocks the rest comes first, then work in hand, then set-up. */
export function nextStep(standing: Standing, survey: FileSurvey, catalogs: CatalogPlaces | undefined): NextStep {
  const { diagnostics, project, workflow, deliveries } = standing;
  if (hasErrors(diagnostics)) return step("kitbag doctor", "Mend the error first. Then this checks the rest.");
  if (project?.awaitsTrust) return step("kitbag trust", "It shows what the repository asks for, then asks you.");
  const lacksHost = project !== null && !deliveries.some(({ scope }) => scope === "project");
  return (
    toFetch(standing) ??
    toDeliver(standing, survey, "project") ??
    (workflow ? step("kitbag workflow status", "It shows the gates of the current step.") : undefined) ??
    toTakeOver(survey, lacksHost) ??
    (lacksHost ? toUseCatalog(standing, catalogs) : toSelect(survey)) ??
    toStow(standing) ??
    toReachStowed(standing, survey) ??
    toDeliver(standing, survey, "global") ??
    toBegin(standing) ??
    toUse(standing)
  );
}
