import { html } from "../../base/html.js";
import { count } from "../../base/text.js";
import { timeText } from "../../base/time-text.js";
import { totalOf } from "../../hosts/tokens.js";
import type { WorkflowFigures } from "../../stats/types.js";
import { figure, TIME } from "./axis.js";
import { barChart } from "./charts.js";
import { empty, figureTable, type Section } from "./parts.js";

const HEADING = ["Phase", "Working", "Waiting for approval", "Refusals", "Checks run", "Checks failed", "Tokens"];

function rowOf(name: string, { workingMs, waitingMs, refusals, checks, tokens }: WorkflowFigures): string[] {
  const counts = [refusals, checks.runs, checks.failures].map(figure);
  return [name, timeText(workingMs), timeText(waitingMs), ...counts, tokens ? figure(totalOf(tokens)) : "unknown"];
}

export const workflows: Section = {
  id: "workflows",
  title: "Workflows",
  body({ workflows: stats }) {
    if (!stats) return undefined;
    const { since, phases, total, slowest, running } = stats;
    if (!since) return empty('No workflow has run in this worktree. `kitbag workflow start "<task>"` starts one.');
    const bars = phases.map(({ phase, workingMs }) => ({
      label: phase === running ? `${phase} (under way)` : phase,
      amount: workingMs,
      value: timeText(workingMs),
    }));
    const rows = [...phases.map((figures) => rowOf(figures.phase, figures)), rowOf("Total", total)];
    return html`<p class="lead">${count(stats.workflows.length, "workflow")} in this worktree since ${since.slice(0, 10)} took ${timeText(total.workingMs)}.${slowest !== null && ` The slowest phase is ${slowest}.`}</p>
${barChart("Time per phase, without time parked or waiting for approval", bars, TIME)}
${figureTable("Waiting, checks and tokens per phase", HEADING, rows)}`;
  },
};
