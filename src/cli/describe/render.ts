import { dirname } from "node:path";
import { count } from "../../base/text.js";
import type { PageProblem, RenderReport } from "../../frontend/render/types.js";
import { isBreakage } from "../../frontend/render/verdict.js";
import type { Line } from "../terminal.js";

const MOST_ADVISORY = 5;

function describeProblem({ severity, kind, rule, message, widths, elements = [] }: PageProblem): Line[] {
  const label = { colour: severity === "blocking" ? "red" : "yellow", text: severity } as const;
  return [
    ["  ", label, ` ${rule ? `${kind}/${rule}` : kind} at ${widths.join(", ")}: ${message}`],
    ...elements.map((element): Line => [{ colour: "dim", text: `    ${element}` }]),
  ];
}

function describeRoute(route: string, all: PageProblem[]): Line[] {
  const problems = all.filter((problem) => problem.route === route);
  const unlisted = problems.filter(({ severity }) => severity === "advisory").slice(MOST_ADVISORY);
  return [
    [{ colour: "bold", text: route }, problems.length === 0 ? "  ok" : ""],
    ...problems.filter((problem) => !unlisted.includes(problem)).flatMap(describeProblem),
    ...(unlisted.length > 0 ? [`  and ${unlisted.length} more advisory, in the contact sheet`] : []),
  ];
}

export function describeRender(report: RenderReport): Line[] {
  const { status, reason, server, routes, problems, screenshots, contactSheet, browser } = report;
  const broke = !browser || problems.some(isBreakage);
  const output: Line[] =
    server?.output && broke
      ? [[{ colour: "bold", text: "The server's last output:" }], server.output.replace(/^/gm, "  "), ""]
      : [];
  const stored = contactSheet && [
    "",
    `${count(screenshots.length, "screenshot")} in ${dirname(contactSheet)}`,
    `Contact sheet: ${contactSheet}`,
  ];
  return [
    ...output,
    ...(browser ? routes.flatMap((route) => describeRoute(route, problems)) : []),
    ...(stored || []),
    ...(status === "passed" || status === "partial" ? [`${reason}.`] : []),
  ];
}
