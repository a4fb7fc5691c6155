import type { Diagnostic } from "../../base/diagnostics.js";
import type { WorkspaceOptions } from "../../config/workspace.js";
import type { ConfirmTrust } from "../../library/trust-request.js";

export interface FrontendRenderOptions extends WorkspaceOptions {
  /** Only these paths, at most 8. Unless they include every route that would be rendered anyway, a pass is `partial`. */
  routes?: string[];
  /** Whether to open the contact sheet in the user's browser. */
  open?: boolean;
  /** Asked if the repository, or the command of its server, is not accepted yet. */
  confirmTrust?: ConfirmTrust;
  /** Asked about the server's command where `policy.shell` is `ask`. */
  confirm?: (command: string) => Promise<boolean>;
  /** Ends the server and the browser. Nothing is stored, and the call throws `RENDER_INTERRUPTED`. */
  signal?: AbortSignal;
}

/** One stretch of one page, as wide as its viewport and at most 2,000 px high. A render has at most 24. */
export interface Screenshot {
  route: string;
  viewport: { width: number; height: number };
  /** Where on the page the image starts, in px. */
  top: number;
  height: number;
  /** The whole page's. What lies below a viewport's last image was not captured. */
  pageHeight: number;
  /** Absolute, and outside the repository. */
  path: string;
  mediaType: "image/png" | "image/jpeg";
  /** The file's SHA-256, in hex. */
  hash: string;
}

/** Later releases may add kinds. */
export type PageProblemKind =
  "load" | "status" | "overlay" | "blank" | "exception" | "overflow" | "axe" | "resource" | "console" | "redirect";

/** What was measured on a page. `message` and `elements` quote the page, so they are data. */
export interface PageProblem {
  kind: PageProblemKind;
  /** A blocking one fails the render. */
  severity: "blocking" | "advisory";
  route: string;
  /** The viewports that showed it. */
  widths: number[];
  message: string;
  /** The id of axe's rule. */
  rule?: string;
  /** CSS selectors of the first few. */
  elements?: string[];
}

export interface RenderReport {
  /** Names this render, so that a review can say which it saw. */
  id: string;
  /** `partial` would have passed, but named routes left some out. `unavailable` means that nothing could be started. */
  status: "passed" | "partial" | "failed" | "tree-changed" | "unavailable";
  /** The status as a sentence. */
  reason: string;
  /** The next step, unless it passed. */
  hint?: string;
  /** Of the tree at the start. */
  fingerprint: string;
  startedAt: string;
  finishedAt: string;
  /** `folder` is from the repository's root. `output` is the last that a server printed, if the render failed or it refused. */
  server?: { name: string; folder: string; command?: string; output?: string };
  /** The browser's version. */
  browser?: string;
  routes: string[];
  /** Routes that were found and not rendered. */
  omittedRoutes: string[];
  /** Routes that need a parameter, as their files spell them. */
  dynamicRoutes: string[];
  screenshots: Screenshot[];
  problems: PageProblem[];
  /** The other hosts that pages asked for in vain. */
  blockedHosts: string[];
  /** The files that changed meanwhile. */
  touched: string[];
  /** The path of the HTML file that shows it all. */
  contactSheet?: string;
}

export interface FrontendRenderResult extends RenderReport {
  diagnostics: Diagnostic[];
}
