import { nameSome } from "../../base/text.js";
import { type ChangedFile, roleOf } from "./files.js";
import type { Judged } from "./levels.js";
import { anyOf, proseCue, says, wordsOf } from "./words.js";

const plainly =
  anyOf(`front ?end, ui, ux, s?css, tailwind, stylesheet, react, vue, svelte, angular, jsx, tsx, storybook,
  responsive, dark (mode|theme), landing page, home ?page, nav ?bar, sidebar, modal, tooltip, dropdown, button, carousel,
  checkbox, (date|colou?r) picker, spinner, typography, accessibility, a11y, aria, screen reader, viewport, z index,
  design (system|token), safari, firefox, on mobile, empty state, hero section`);
/** These have other meanings in a server or a command. */
const perhaps = anyOf(`page, screen, form, dialog, menu, layout, dashboard, component, font, icon, animation, banner,
  footer, toast, hover, scroll(ing)?, theme, chart, click(ing)?, drag and drop`);
const elsewhere = anyOf(`api, endpoint, cli, command, terminal, back ?end, server, database, sql, query, kernel, memory,
  grafana, man page, page (size|cache|fault), pdf`);

const INTERFACE_FILE = /\.(tsx|jsx|vue|svelte|astro|html?|css|scss|sass|less|erb|hbs|twig)$/i;
const INTERFACE_SCRIPT =
  /(^|\/)(components|ui|styles|frontend)\/.*\.[cm]?[jt]s$|(^|\/)tailwind\.config\.|\.component\.ts$/;

export function frontendByPaths(changes: readonly ChangedFile[]): Judged<boolean> {
  const paths = changes
    .map(({ path }) => path)
    .filter((path) => roleOf(path) === "source" && (INTERFACE_FILE.test(path) || INTERFACE_SCRIPT.test(path)));
  return { value: paths.length > 0, reasons: paths.length > 0 ? [`${nameSome(paths, 2)} changed`] : [] };
}

export function inferFrontend(task: string, changes: readonly ChangedFile[]): Judged<boolean> {
  const words = proseCue(task) ? "" : wordsOf(task);
  const phrase = plainly(words) ?? (elsewhere(words) ? undefined : perhaps(words));
  const reasons = [...(phrase ? [says(phrase)] : []), ...frontendByPaths(changes).reasons];
  return reasons.length > 0
    ? { value: true, reasons }
    : { value: false, reasons: ["neither the task nor the change is about an interface"] };
}
