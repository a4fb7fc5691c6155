import { setTimeout as sleep } from "node:timers/promises";
import type { Page, Request } from "playwright-core";
import type { PageProblem } from "./types.js";

/** A problem before it is known where else it shows. */
export type Sighting = Omit<PageProblem, "route" | "widths">;

/** `patience` is for pages that never fall quiet, as when they poll. Their code is still waited for. */
const SETTLE_MS = { quiet: 300, patience: 5000, poll: 50 };
const MOST_NOTED = 20;
const CODE = ["document", "script", "stylesheet"];
const ENDLESS = ["eventsource", "media"];
/** The browser's own words for what is reported as a resource or a blocked host. */
const ECHO = /^(Failed to load resource|WebSocket connection to|Refused to .* MIME type \(''\))/;
/** The page called it off, or its status has said it all. */
const NO_NEWS = ["net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE"];
/** What a page throws when something of that type has not arrived. */
const THROWN_WITHOUT: Record<string, RegExp> = {
  script: /^ReferenceError|dynamically imported module/,
  fetch: /Failed to fetch/,
  xhr: /Network ?Error/,
};

export interface PageWatch {
  /** Grows whenever the page starts to load a document. */
  loads(): number;
  /** Waits until the page has fetched what it wants. */
  settle(): Promise<void>;
  /** What the present document has done wrong. An earlier one, such as the one that Vite reloads, does not count. */
  sightings(): Sighting[];
  /** The other host that the page itself was sent to. */
  leftFor(): string | undefined;
}

/** One document, from the request for it. */
interface Visit {
  seen: Sighting[];
  requests: Set<Request>;
  pending: Set<Request>;
  blockedTypes: Set<string>;
  leftFor?: string;
  /** Until it has arrived, it is the document before that still throws and logs. */
  awaited?: Request;
}

const newVisit = (): Visit => ({ seen: [], requests: new Set(), pending: new Set(), blockedTypes: new Set() });

export function watchPage(page: Page, origin: string, blockedHosts: Set<string>): PageWatch {
  const { host, port } = new URL(origin);
  let [visit, loads, lastActive] = [newVisit(), 0, performance.now()];

  function otherHost(url: string): string | undefined {
    const asked = /^(http|ws)s?:/.test(url) && URL.canParse(url) ? new URL(url).host : host;
    return asked === host || asked === `localhost:${port}` ? undefined : asked;
  }
  function note(kind: Sighting["kind"], blocks: boolean, text: string): void {
    // The port differs in every run.
    const message = text.replaceAll(origin, "");
    const alike = visit.seen.filter((one) => one.kind === kind && (one.severity === "blocking") === blocks);
    if (alike.length < MOST_NOTED && !alike.some((one) => one.message === message))
      visit.seen.push({ kind, severity: blocks ? "blocking" : "advisory", message });
  }
  const isPage = (request: Request): boolean => request.isNavigationRequest() && request.frame() === page.mainFrame();
  function noteFailure(request: Request, how: string): void {
    if (!visit.requests.has(request)) return;
    const [url, type] = [request.url(), request.resourceType()];
    if (isPage(request)) note("status", true, `The page ${how}`);
    else if (!url.endsWith("/favicon.ico"))
      note("resource", type === "script" || type === "stylesheet", `${url} ${how}`);
  }
  function finish(request: Request): void {
    if (visit.pending.delete(request)) lastActive = performance.now();
  }

  page.on("request", (request) => {
    const other = otherHost(request.url());
    if (isPage(request)) [visit, loads] = [{ ...newVisit(), leftFor: other, awaited: request }, loads + 1];
    if (other) {
      blockedHosts.add(other);
      visit.blockedTypes.add(request.resourceType());
    }
    visit.requests.add(request);
    if (!ENDLESS.includes(request.resourceType())) visit.pending.add(request);
  });
  page.on("requestfinished", finish);
  page.on("requestfailed", (request) => {
    const error = request.failure()?.errorText ?? "no reason";
    if (!otherHost(request.url()) && !NO_NEWS.includes(error)) noteFailure(request, `failed with ${error}`);
    if (request === visit.awaited) visit.awaited = undefined;
    finish(request);
  });
  page.on("framenavigated", (frame) => {
    if (frame === page.mainFrame()) visit.awaited = undefined;
  });
  page.on("response", (response) => {
    if (response.status() >= 400) noteFailure(response.request(), `answered ${response.status()}`);
  });
  page.on("websocket", (socket) => {
    const other = otherHost(socket.url());
    if (other) blockedHosts.add(other);
    // Next hydrates only once its socket has spoken.
    socket.on("framereceived", () => {
      lastActive = performance.now();
    });
  });
  page.on("console", (message) => {
    if (!visit.awaited && message.type() === "error" && !ECHO.test(message.text()))
      note("console", false, message.text());
  });
  page.on("pageerror", ({ name, message }) => {
    if (visit.awaited) return;
    const text = name ? `${name}: ${message}` : message;
    const excused = [...visit.blockedTypes].some((type) => THROWN_WITHOUT[type]?.test(text));
    note("exception", !excused, excused ? `After another host was blocked: ${text}` : text);
  });

  async function settle(): Promise<void> {
    let patientUntil = performance.now() + SETTLE_MS.patience;
    while (!page.isClosed() && performance.now() < patientUntil) {
      await sleep(SETTLE_MS.poll);
      const [pending, now] = [[...visit.pending], performance.now()];
      if (pending.length === 0 && now - lastActive >= SETTLE_MS.quiet) return;
      if (pending.some((request) => CODE.includes(request.resourceType()))) patientUntil = now + SETTLE_MS.patience;
    }
  }
  return { loads: () => loads, settle, sightings: () => visit.seen, leftFor: () => visit.leftFor };
}
