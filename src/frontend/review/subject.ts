import { sha256 } from "../../base/hash.js";
import { tidied } from "../../base/tidied.js";
import type { RenderReport } from "../render/types.js";
import type { DesignBrief } from "./brief.js";

/** All that a verdict is bound to, as hashes. */
export interface Subject {
  fingerprint: string;
  screenshots: string;
  /** One for each element that a measured problem names. */
  problems: string[];
  /** Absent if there was no brief. */
  brief?: string;
  brandGuide?: string;
}

/** A render counts by what it shows and not by its id, so that rendering again takes no pass away. */
export function subjectOf(
  { fingerprint, screenshots, problems }: RenderReport,
  brief?: DesignBrief,
  brandGuide?: string,
): Subject {
  const images = screenshots.map(({ route, viewport, top, hash }) =>
    JSON.stringify([route, viewport.width, top, hash]),
  );
  // A message may hold a port or a time, and a selector a generated name, so elements are only counted.
  const measured = problems.flatMap(({ kind, route, rule, elements = [] }) =>
    Array.from({ length: elements.length || 1 }, () => sha256(JSON.stringify([kind, route, rule])).slice(0, 16)),
  );
  return {
    fingerprint,
    screenshots: sha256(images.sort().join("\n")),
    problems: measured.sort(),
    brief: brief && sha256(tidied(brief.text)),
    brandGuide: brandGuide && sha256(tidied(brandGuide)),
  };
}

/** Whether `some` has a problem that `others` lacks, or has it more often. */
export function hasFurtherProblem(some: Subject, others: Subject): boolean {
  const times = ({ problems }: Subject, problem: string): number => problems.filter((one) => one === problem).length;
  return some.problems.some((problem) => times(some, problem) > times(others, problem));
}
