import { hasErrors } from "../../base/diagnostics.js";
import { byteSize, count, nameSome, oneLine, shorten } from "../../base/text.js";
import { projectStatus } from "../../status/status.js";
import type { DeliveryStatus, ProjectStatus } from "../../status/types.js";
import type { Handler } from "../command.js";
import { describeNext } from "../describe/next.js";
import { shownFrom } from "../describe/path.js";
import { perTurn } from "../describe/per-turn.js";
import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";

const LABEL_WIDTH = 10;
const LONGEST_TASK = 60;

const STATES: Record<DeliveryStatus["state"], string> = {
  current: "up to date",
  stale: "out of date",
  edited: "delivered files were edited",
  unprepared: "nothing delivered yet",
  unknown: "not compared",
};

const LAYERS = {
  repository: "from the repository",
  operator: "of your own",
  package: "from packages",
  builtin: "built in",
};

function describeTrust({ trusted, awaitsTrust }: NonNullable<ProjectStatus["project"]>): string {
  if (trusted) return awaitsTrust ? "trusted, but it has changed since" : "trusted";
  return awaitsTrust ? "not trusted, so its own parts are held back" : "not needed so far";
}

function describeHosts({ deliveries, installedHosts }: ProjectStatus): string {
  const each = deliveries.map(
    ({ scope, hosts, state }) => `${hosts.join(", ")}${scope === "global" ? " (global)" : ""}: ${STATES[state]}`,
  );
  return each.join("; ") || `none chosen; installed: ${installedHosts.join(", ") || "none"}`;
}

function describeSkills({ skills }: ProjectStatus): string {
  const layers = (Object.keys(LAYERS) as (keyof typeof LAYERS)[]).filter((layer) => skills[layer] > 0);
  return layers.map((layer) => `${skills[layer]} ${LAYERS[layer]}`).join(", ") || "none";
}

function factsOf(status: ProjectStatus): [string, string | undefined | null][] {
  const { project, ownListing: own, workflow } = status;
  const packages = status.packages.map(({ name, global, status }) =>
    global || status !== "ready" ? `${name} (${global ? "global" : status.replace("-", " ")})` : name,
  );
  const catalogs = status.catalogs.map((source) => shownFrom(project?.root, source));
  const cost = own && `${perTurn(own)} on ${own.host} (budget: ${byteSize(own.budgetBytes)})`;
  // What a damaged file holds is not "none".
  const isWhole = !hasErrors(status.diagnostics);
  return [
    ["Project", project?.root ?? "none here"],
    ["Trust", project && describeTrust(project)],
    ["Hosts", isWhole || status.deliveries.length > 0 ? describeHosts(status) : undefined],
    ["Skills", describeSkills(status)],
    ["Listing", own && `${cost}, for your ${count(own.skills, "skill")}`],
    ["Packages", nameSome(packages) || (isWhole ? "none" : undefined)],
    ["Catalog", nameSome(catalogs)],
    ["Workflow", workflow && `${workflow.kind}, at ${workflow.step}: ${shorten(workflow.task, LONGEST_TASK)}`],
  ];
}

function describeFact(label: string, value: string): Line {
  return paragraph(oneLine(value), { lead: { colour: "dim", text: label.padEnd(LABEL_WIDTH) } });
}

export const status: Handler = async ({ workspace }) => {
  const json = await projectStatus(workspace);
  const { command, reason } = json.next;
  return {
    json,
    text: factsOf(json).flatMap(([label, value]) => (value ? [describeFact(label, value)] : [])),
    closing: ["", ...describeNext(command, reason), [{ colour: "dim", text: "`kitbag --help` lists the commands." }]],
    failed: hasErrors(json.diagnostics),
  };
};
