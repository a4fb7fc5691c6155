import { UserError } from "../../base/errors.js";
import { readBytes, unlessMissing } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import { nameSome, oneLine, printableLine, shorten } from "../../base/text.js";
import { tidied } from "../../base/tidied.js";
import { imageName } from "../../launch/agent-images.js";
import type { AgentImage } from "../../launch/agent-types.js";
import type { PageProblem, RenderReport, Screenshot } from "../render/types.js";
import type { DesignBrief } from "./brief.js";
import { visualPrompt } from "./prompt.js";

const MOST = { problems: 100, problemCharacters: 500, brandCharacters: 32_000 };

export interface Material {
  report: RenderReport;
  brief?: DesignBrief;
  /** As `frontend profile` prints it. */
  profile: string;
  brandGuide?: string;
}

/** The hash is taken of the very bytes that are sent. */
function imageOf({ route, viewport, path, mediaType, hash }: Screenshot): AgentImage {
  const bytes = unlessMissing(() => readBytes(path));
  if (bytes && sha256(bytes) === hash) return { label: `${viewport.width}px ${route}`, mediaType, bytes };
  throw new UserError("RENDER_DAMAGED", "A screenshot is missing, or is not the one that was captured", {
    path,
    hint: "Run `kitbag frontend review` again.",
  });
}

function describeScreenshot({ route, viewport, top, height, pageHeight }: Screenshot): string {
  const stretch =
    height < pageHeight ? `from ${top} to ${top + height} px of a page ${pageHeight} px high` : "the whole page";
  return `${printableLine(route)} at ${viewport.width} px, ${stretch}. The first screenful is ${viewport.height} px high.`;
}

function describeProblem({ kind, rule, route, widths, message, elements = [] }: PageProblem): string {
  const where = elements.length > 0 ? ` (${elements.join(", ")})` : "";
  const line = `${route} at ${widths.join(", ")} px: ${kind}${rule ? ` ${rule}` : ""}: ${message}${where}`;
  return `- ${printableLine(shorten(oneLine(line), MOST.problemCharacters))}`;
}

function measurements({ problems, blockedHosts, omittedRoutes, dynamicRoutes }: RenderReport): string[] {
  const unseen = [...omittedRoutes, ...dynamicRoutes];
  return [
    "Each page was checked at each width with axe-core, and for sideways overflow, console errors and failed requests.",
    ...(problems.length > 0 ? problems.slice(0, MOST.problems).map(describeProblem) : ["Nothing was found."]),
    ...(problems.length > MOST.problems ? [`${problems.length - MOST.problems} more are left out.`] : []),
    ...(blockedHosts.length > 0
      ? [
          `The capture had no network, so fonts, images and data from these hosts are missing: ${nameSome(blockedHosts, 20)}.`,
        ]
      : []),
    ...(unseen.length > 0 ? [`Routes that were not captured: ${printableLine(nameSome(unseen, 20))}.`] : []),
  ];
}

export function buildPackage({ report, brief, profile, brandGuide }: Material): {
  prompt: string;
  images: AgentImage[];
} {
  const images = report.screenshots.map(imageOf);
  const captions = report.screenshots.map(describeScreenshot);
  const isBrandCut = brandGuide !== undefined && brandGuide.length > MOST.brandCharacters;
  const sections = {
    "Images, in order": images.map((image, index) => `${imageName(image, index)}: ${captions[index]}`).join("\n"),
    Measurements: measurements(report).join("\n"),
    "Design brief": brief ? tidied(brief.text) : "There is none. Judge by what the screens themselves set out to do.",
    "Profile, as read from the source": profile,
    [`Brand guide${isBrandCut ? " (its beginning)" : ""}`]: brandGuide?.slice(0, MOST.brandCharacters).trim(),
  };
  const data = Object.entries(sections).flatMap(([title, text]) => (text ? `## ${title}\n${text}` : []));
  return { images, prompt: visualPrompt(data.join("\n\n")) };
}
