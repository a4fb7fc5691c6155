import { type Diagnostic, errorDiagnostic, info, warning } from "../../base/diagnostics.js";
import { count, nameSome } from "../../base/text.js";
import { MOST_ROUTES, type RoutePlan } from "./routes.js";
import { VIEWPORTS } from "./screenshots.js";
import type { PageProblem, RenderReport } from "./types.js";

type Verdict = Pick<RenderReport, "status" | "reason" | "hint">;

/** Such as `.next/`, whose hundred files would hide every other. */
const cacheOrFile = (path: string): string => /^(.*?\/)??(\.[^/]+|node_modules)\//.exec(path)?.[0] ?? path;

/** Whether the page broke, as against looking wrong. Only then can its server be the cause. */
export function isBreakage({ severity, kind }: PageProblem): boolean {
  return severity === "blocking" && kind !== "axe" && kind !== "overflow";
}

/** For a render that looked at every page. */
export function judgeRender(
  plan: RoutePlan,
  { problems, touched }: Pick<RenderReport, "problems" | "touched">,
): Verdict {
  const blocking = problems.filter(({ severity }) => severity === "blocking");
  if (touched.length > 0) {
    return {
      status: "tree-changed",
      reason: `The tree changed during the render: ${nameSome([...new Set(touched.map(cacheOrFile))])}`,
      hint: "Add the server's caches to .gitignore; a file that it generates only once may stay. Then run `kitbag frontend render` again, and edit nothing meanwhile.",
    };
  }
  if (blocking.length > 0) {
    const named = new Set(blocking.map(({ kind, rule, route }) => `${rule ?? kind} on ${route}`));
    return {
      status: "failed",
      reason: `The render has ${count(blocking.length, "blocking problem")}: ${nameSome([...named])}`,
      hint: `Fix ${blocking.length === 1 ? "it" : "them"}, then run \`kitbag frontend render\`.`,
    };
  }
  if (plan.skipped.length > 0) {
    return {
      status: "partial",
      reason: `The routes that were named have no blocking problem, but they leave out ${nameSome(plan.skipped)}`,
      hint: "For evidence, run `kitbag frontend render` without --route.",
    };
  }
  const left = plan.omittedRoutes.length > 0 ? `; ${plan.omittedRoutes.length} more left out` : "";
  const rendered = `${count(plan.routes.length, "route")} rendered at ${VIEWPORTS.length} widths`;
  return { status: "passed", reason: `${rendered} with no blocking problem${left}` };
}

const CODES = { failed: "RENDER_FAILED", "tree-changed": "TREE_CHANGED", unavailable: "RENDER_UNAVAILABLE" };

/** The verdict, and all that the render did not see. */
export function diagnosticsOf(report: RenderReport, wereNamed: boolean): Diagnostic[] {
  const { status, reason, hint, omittedRoutes, dynamicRoutes, blockedHosts, screenshots } = report;
  const notes: Diagnostic[] = [];
  if (screenshots.length > 0 && !wereNamed) {
    const choose = `Choose up to ${MOST_ROUTES} in kitbag.json: {"frontend": {"routes": ["/", "/posts/1"]}}.`;
    if (omittedRoutes.length > 0)
      notes.push(
        warning("ROUTES_OMITTED", `Too many routes; left out: ${nameSome(omittedRoutes, 12)}`, { hint: choose }),
      );
    if (dynamicRoutes.length > 0) {
      const message = `Not rendered, since they need a parameter: ${nameSome(dynamicRoutes, 12)}`;
      notes.push(info("ROUTES_DYNAMIC", message, { hint: choose }));
    }
  }
  if (blockedHosts.length > 0) {
    const message = `Pages may reach only their own server, so these were blocked: ${nameSome(blockedHosts, 12)}`;
    notes.push(
      warning("OUTSIDE_REQUESTS_BLOCKED", message, { hint: "Serve what the look depends on from the app itself." }),
    );
  }
  if (status === "partial") notes.push(info("RENDER_PARTIAL", "A render of some routes opens no gate", { hint }));
  else if (status !== "passed") notes.push(errorDiagnostic(CODES[status], reason, { hint }));
  return notes;
}
