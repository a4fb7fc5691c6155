import { count } from "../../base/text.js";
import { timeText } from "../../base/time-text.js";
import { HOSTS } from "../../hosts/hosts.js";
import { totalOf } from "../../hosts/tokens.js";
import { USAGE } from "../../hosts/usage-table.js";
import type { RunCounts, WorkflowFigures, WorkflowStats } from "../../stats/types.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";

const HEADING = ["PHASE", "TIME", "WAITING", "REFUSED", "CHECKS", "TOKENS", "CACHED", "OUTPUT"];

const compact = (amount: number): string =>
  amount.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

const runsText = ({ runs, failures }: RunCounts): string => `${runs}${failures > 0 ? ` (${failures} failed)` : ""}`;

function row(name: string, { workingMs, waitingMs, refusals, checks, tokens }: WorkflowFigures): string[] {
  return [
    name,
    timeText(workingMs),
    waitingMs > 0 ? timeText(waitingMs) : "-",
    refusals > 0 ? String(refusals) : "-",
    checks.runs > 0 ? runsText(checks) : "-",
    ...(tokens ? [totalOf(tokens), tokens.cacheRead, tokens.output].map(compact) : ["unknown", "", ""]),
  ];
}

function reviewLines({ reviews }: WorkflowFigures): string[] {
  if (reviews.runs === 0) return [];
  const selfReported = reviews.selfReported > 0 ? `, ${reviews.selfReported} self-reported` : "";
  return [`Reviews: ${runsText(reviews)}${selfReported}, with ${count(reviews.findings, "finding")}.`];
}

function tokenLines({ tokensBySource }: WorkflowFigures): string[] {
  const readable = HOSTS.filter(({ id }) => USAGE[id]);
  const sources = Object.entries(tokensBySource).map(
    ([source, tokens]) => `${readable.find(({ id }) => id === source)?.name ?? source} ${compact(totalOf(tokens))}`,
  );
  const names = readable.map(({ name }) => name).join(" or ");
  return [
    ...(sources.length > 0 ? [`Tokens: ${sources.join(", ")}.`] : []),
    ...(readable.some(({ id }) => tokensBySource[id])
      ? []
      : [`No transcript of ${names} tells of tokens used in this worktree in that time.`]),
  ];
}

export function describeStats({
  workflows,
  since,
  running,
  phases,
  total,
  slowest,
  mostTokens,
}: WorkflowStats): Line[] {
  if (!since) return ["No stats are stored for this worktree. `kitbag workflow status` says what comes next."];
  const subject = workflows.length === 1 ? `Workflow ${workflows[0]}` : count(workflows.length, "workflow");
  return [
    `${subject}, since ${since.slice(0, 16).replace("T", " ")} UTC${running ? `, now in ${running}` : ""}`,
    "",
    ...table(HEADING, [...phases.map((figures) => row(figures.phase, figures)), row("total", total)]),
    "",
    ...(slowest ? [`Slowest: ${slowest}. Most tokens: ${mostTokens ?? "unknown"}.`] : []),
    ...(total.frontend.runs > 0 ? [`Frontend checks, renders and reviews: ${runsText(total.frontend)}.`] : []),
    ...reviewLines(total),
    ...tokenLines(total),
  ];
}
