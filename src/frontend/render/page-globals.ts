// The part of the DOM that in-page.ts uses. TypeScript's own DOM library cannot be had for one file only: it would
// declare `document` and `Element` throughout a Node program.

interface Box {
  left: number;
  right: number;
  width: number;
  height: number;
}

export interface PageRoot {
  childNodes: Iterable<{ nodeType: number; textContent: string | null }>;
  querySelectorAll(selectors: string): Iterable<PageElement>;
}

export interface PageElement extends PageRoot {
  localName: string;
  id: string;
  classList: Iterable<string>;
  innerText?: string;
  parentElement: PageElement | null;
  shadowRoot: PageRoot | null;
  clientWidth: number;
  scrollWidth: number;
  scrollHeight: number;
  matches(selectors: string): boolean;
  getBoundingClientRect(): Box;
  checkVisibility(options?: { opacityProperty: boolean; visibilityProperty: boolean }): boolean;
}

export interface AxeViolation {
  id: string;
  impact?: string | null;
  help: string;
  /** A target has one selector for each shadow root on the way. A summary has a heading, then a line for each fault. */
  nodes: { target: (string | string[])[]; failureSummary?: string }[];
}

export interface PageWindow {
  document: PageRoot & {
    documentElement: PageElement;
    body: PageElement | null;
    scrollingElement: PageElement | null;
    adoptedStyleSheets: object[];
    fonts: { ready: Promise<unknown> };
  };
  CSSStyleSheet: new () => { replaceSync(text: string): void };
  innerHeight: number;
  axe: { run(context: object, options: object): Promise<{ violations: AxeViolation[] }> };
  getComputedStyle(element: PageElement): Record<"overflowX" | "position" | "backgroundImage", string>;
  scrollTo(options: { top: number; left: number; behavior: "instant" }): void;
  requestIdleCallback(callback: () => void, options: { timeout: number }): void;
  requestAnimationFrame(callback: () => void): void;
}
