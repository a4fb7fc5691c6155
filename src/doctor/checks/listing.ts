import { byteSize, count } from "../../base/text.js";
import { adopt, byRunning, type Check, type Fault, fault } from "../check.js";
import type { HostState } from "../host-state.js";
import type { MeasuredListing } from "../measure-listing.js";
import type { Survey } from "../survey.js";
import { saidAbout } from "../topics.js";
import type { Fix } from "../types.js";

/** Past this, raising a limit is no advice to give. */
const MOST_BEARABLE_BYTES = 100 * 1024;

/** `excess` is in bytes. `otherwise` is a way that keeps every skill listed. */
function toShrink({ deliveries }: Survey, listing: MeasuredListing, excess: number, otherwise?: string): Fix {
  const { personalBytes, cost } = listing;
  const or = otherwise && cost.bytes <= MOST_BEARABLE_BYTES ? ` Or ${otherwise}.` : "";
  if (personalBytes >= excess) {
    const { hint, command } = byRunning("kitbag stow", `to put your own skills (${byteSize(personalBytes)}) on demand`);
    return { hint: hint + or, command };
  }
  const hasAll = deliveries.some(({ inference }) => inference?.flags.all);
  const stow = personalBytes > 0 ? ` \`kitbag stow\` saves ${byteSize(personalBytes)} more.` : "";
  const way = hasAll
    ? "If you need not list every skill, prepare again without --all."
    : 'Name some skills in "listing.onDemand" in the settings, move those that lie in a host\'s folder to .kitbag/skills, and prepare again.';
  return { hint: way + stow + or };
}

function overLimit(survey: Survey, { host, listing }: HostState): Fault[] {
  const { limit } = host.skills.listing;
  const measured = listing?.cost.againstLimit;
  if (!listing || !limit || !measured || measured.used <= measured.limit) return [];
  const unit = measured.unit.slice(0, -1);
  const message = `${host.name} has room for about ${count(measured.limit, unit)} of skills, and its ${count(listing.cost.skills, "skill")} take ${count(measured.used, unit)}, so it ${limit.effect}`;
  const needed = Math.ceil((measured.used + limit.shipped) / 1000 + 1) * 1000;
  const raise = limit.variable && `raise the limit with \`export ${limit.variable}=${needed}\``;
  const excess = (listing.cost.bytes * (measured.used - measured.limit)) / measured.used;
  return [fault("error", "LISTING_OVER_LIMIT", message, toShrink(survey, listing, excess, raise))];
}

function overBudget(survey: Survey): Fault[] {
  const over = survey.hosts.flatMap(({ host, listing }) =>
    listing && listing.cost.bytes > listing.cost.budgetBytes ? [{ host, listing, ...listing.cost }] : [],
  );
  // The host that stowing helps least decides the fix.
  const [hardest] = over.toSorted((a, b) => b.bytes - b.listing.personalBytes - (a.bytes - a.listing.personalBytes));
  if (!hardest) return [];
  const each = over.map(({ host, bytes }) => `${host.name} ${byteSize(bytes)}`).join(", ");
  const message = `Listed skills cost more on every turn than the budget of ${byteSize(hardest.budgetBytes)}: ${each}`;
  const most = Math.ceil(Math.max(...over.map(({ bytes }) => bytes)) / 1024) * 1024;
  const { declared, project, folders } = survey.workspace;
  const files = [folders.settingsFile, ...("listing.budgetBytes" in declared.project ? [project.settingsFile] : [])];
  const raise = `accept the cost: set "listing.budgetBytes" to ${most} in ${files.join(" and ")}`;
  const fix = toShrink(survey, hardest.listing, hardest.bytes - hardest.budgetBytes, raise);
  return [fault("warning", "LISTING_OVER_BUDGET", message, fix)];
}

export const listing: Check = {
  id: "listing",
  title: "Listing cost",
  run: (survey) => [
    ...survey.hosts.flatMap((state) => overLimit(survey, state)),
    ...overBudget(survey),
    ...saidAbout("listing", survey.deliveries).map((diagnostic) => adopt(diagnostic)),
  ],
};
