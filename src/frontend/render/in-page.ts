// Each function is sent to the page as its source text, so it can use nothing else from this file.
import type { AxeViolation, PageElement, PageRoot, PageWindow } from "./page-globals.js";

declare const window: PageWindow;

/** The text of a framework's error overlay, if one shows. */
export function overlayText(selectors: string): string | undefined {
  const below = (root: PageRoot): PageElement[] =>
    [...root.querySelectorAll("*")].flatMap((one) => [one, ...(one.shadowRoot ? below(one.shadowRoot) : [])]);
  const overlay = below(window.document).find((one) => one.matches(selectors) && one.checkVisibility());
  if (!overlay) return undefined;
  const parts = overlay.shadowRoot
    ? [...overlay.shadowRoot.querySelectorAll(":host > :not(style, script)")]
    : [overlay];
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that shows is wanted
  return parts.map((part) => part.innerText ?? "").join(" ");
}

/** Hydration makes no request to wait for. */
export function idle(): Promise<void> {
  return new Promise((resolve) => window.requestIdleCallback(() => resolve(), { timeout: 2000 }));
}

/** Also those that come later. A page's content security policy would refuse a style element. */
export function hideAll(selectors: string): void {
  const sheet = new window.CSSStyleSheet();
  sheet.replaceSync(`${selectors} { display: none !important }`);
  window.document.adoptedStyleSheets.push(sheet);
}

/** Whether any text, image or control can be seen, outside what matches `ignored`. */
export function showsContent(ignored: string): boolean {
  const hasText = ({ childNodes }: PageRoot): boolean =>
    [...childNodes].some(({ nodeType, textContent }) => nodeType === 3 && textContent?.trim());
  const shows = (one: PageElement): boolean => {
    if (one.matches(ignored)) return false;
    const { shadowRoot: shadow } = one;
    if (shadow && [...shadow.querySelectorAll("*")].some(shows)) return true;
    const isContent =
      hasText(one) ||
      (shadow !== null && hasText(shadow)) ||
      one.matches("img, svg, canvas, video, iframe, object, embed, input, select, textarea, button") ||
      window.getComputedStyle(one).backgroundImage.includes("url(");
    if (!isContent) return false;
    const { width, height } = one.getBoundingClientRect();
    return width > 1 && height > 1 && one.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  };
  return [...window.document.querySelectorAll("body, body *")].some(shows);
}

/** Lets lazy images load and sections reveal themselves, down to `depth` px. */
export async function scrollThrough(depth: number): Promise<void> {
  const { scrollingElement, documentElement, fonts } = window.document;
  const frame = (): Promise<void> => new Promise((resolve) => window.requestAnimationFrame(resolve));
  const page = scrollingElement ?? documentElement;
  for (let top = 0; top < Math.min(depth, page.scrollHeight); top += window.innerHeight / 2) {
    window.scrollTo({ top, left: 0, behavior: "instant" });
    await frame();
    await frame();
  }
  window.scrollTo({ top: 0, left: 0, behavior: "instant" });
  await fonts.ready;
}

/** The page's height, how far it scrolls sideways, and the outermost elements that make it. */
export function measurePage(): { height: number; overflow: number; elements: string[] } {
  const { scrollingElement, documentElement: root, body } = window.document;
  const { scrollHeight: height, scrollWidth, clientWidth } = scrollingElement ?? root;
  const overflowOf = (one: PageElement): string => window.getComputedStyle(one).overflowX;
  // The viewport takes the root's overflow or, if that is visible, the body's.
  const viewport = overflowOf(root) === "visible" && body ? body : root;
  const overflow = ["hidden", "clip"].includes(overflowOf(viewport)) ? 0 : scrollWidth - clientWidth;
  if (overflow <= 0) return { height, overflow: 0, elements: [] };

  const lineOf = (one: PageElement | null): PageElement[] =>
    one && one !== body && one !== root ? [...lineOf(one.parentElement), one] : [];
  const widens = (one: PageElement): boolean =>
    lineOf(one).every(
      (link) => window.getComputedStyle(link).position !== "fixed" && (link === one || overflowOf(link) === "visible"),
    );
  const sticksOut = (one: PageElement): boolean => {
    const { left, right } = one.getBoundingClientRect();
    return root.matches(":dir(rtl)") ? left < -1 : right > clientWidth + 1;
  };
  const spills = (one: PageElement): boolean => one.scrollWidth > one.clientWidth + 1 && overflowOf(one) === "visible";
  const nameOf = ({ localName, id, classList }: PageElement): string =>
    id ? `${localName}#${id}` : [localName, ...[...classList].slice(0, 2)].join(".");

  const all = [...root.querySelectorAll("body *")];
  const boxes = all.filter((one) => sticksOut(one) && !lineOf(one.parentElement).some(sticksOut) && widens(one));
  // A long word sticks out of a box that itself fits.
  const texts = (): PageElement[] => all.filter((one) => spills(one) && widens(one)).slice(-1);
  const elements = (boxes.length > 0 ? boxes : texts()).map((one) => lineOf(one).slice(-3).map(nameOf).join(" > "));
  return { height, overflow, elements: elements.length > 0 ? [...new Set(elements)] : ["body"] };
}

/** axe must be in the page already. Frames are left out, since most are other hosts' and so are blocked. */
export async function runAxe(): Promise<AxeViolation[]> {
  const options = { resultTypes: ["violations"], iframes: false, preload: false };
  const { violations } = await window.axe.run(window.document, options);
  return violations.map(({ id, impact, help, nodes }) => ({
    id,
    impact,
    help,
    nodes: nodes.map(({ target, failureSummary }) => ({ target, failureSummary })),
  }));
}
