import { type Diagnostic, hasErrors } from "../../base/diagnostics.js";
import type { Arrivals, Host } from "../../hosts/host.js";
import { hostPlaces } from "../../hosts/hosts.js";
import { settingsReader } from "../../hosts/read-settings.js";
import { ruleSection } from "../../prepare/places.js";
import { adopt, byRunning, type Check, type Fault, fault } from "../check.js";
import type { Delivered } from "../delivered.js";
import type { Delivery } from "../delivery.js";
import { lacksLibrary, type Survey } from "../survey.js";
import { saidAbout } from "../topics.js";

function kitbagWaits({ library, deliveries }: Survey): Fault[] {
  const said = saidAbout("trust", deliveries).filter(({ code }) => code !== "HOST_NEEDS_TRUST");
  const waiting = library?.diagnostics.find(({ code }) => code === "REPOSITORY_UNTRUSTED");
  if (!waiting) return said.map((diagnostic) => adopt(diagnostic));
  // One answer settles all that is held back, so it is one finding.
  const holdsBack = hasErrors(said) || library?.projectPackages.some(({ accepted }) => !accepted);
  const fix = byRunning("kitbag trust", "to review it");
  return [fault(holdsBack ? "error" : "warning", waiting.code, waiting.message, fix)];
}

/** What is there now, since a host cannot be asked to trust what has yet to be delivered. */
function arrivalsAt({ target, record, delivered, inference }: Delivery, host: Host): Arrivals {
  const has = (kind: Delivered["kind"]): boolean => delivered.some((part) => part.host === host && part.kind === kind);
  const planned = inference?.rehearsal.plan?.hosts.find((delivery) => delivery.host === host.id);
  return {
    scope: target.scope,
    skills: has("skill") || planned?.skills.some(({ form }) => form === "in-place") === true,
    hooks: has("hook"),
    servers: has("server"),
    allowRules: record.settings.some(({ at }) => at[0] === ruleSection(host)?.key),
  };
}

function hostsWait({ workspace, deliveries }: Survey): Fault[] {
  const places = hostPlaces(workspace);
  const unread: Diagnostic[] = [];
  const read = settingsReader(places, unread);
  const steps = deliveries.flatMap((delivery) =>
    delivery.hosts.flatMap((host) => host.stepsLeft(arrivalsAt(delivery, host), places, read)),
  );
  return [
    ...unread.map((diagnostic) => adopt(diagnostic)),
    ...steps.map(({ message, hint }) => fault("warning", "HOST_NEEDS_TRUST", message, { hint })),
  ];
}

export const trust: Check = {
  id: "trust",
  title: "Trust",
  run: (survey) => [...kitbagWaits(survey), ...hostsWait(survey)],
  isPartial: lacksLibrary,
};
