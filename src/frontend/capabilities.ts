import { compareText } from "../base/text.js";
import { type LibraryOptions, openLibrary } from "../disclosure/open-library.js";
import type { CapabilityOptions, CapabilityReport } from "../disclosure/types.js";
import type { SkillDigest } from "../library/digest.js";

export interface FrontendCapabilityReport extends CapabilityReport {
  /** Each `frontend-*` skill that wins its id, and any that is disabled, with where it comes from. Sorted by id. */
  skills: SkillDigest[];
}

/** What `Library.capabilities` reports, and the skills that frontend work would load. */
export async function frontendCapabilities(
  options: LibraryOptions & CapabilityOptions = {},
): Promise<FrontendCapabilityReport> {
  const library = await openLibrary(options);
  const report = await library.capabilities(options);
  const all = [...(await library.list()), ...(await library.listDisabled())];
  const skills = all.filter(({ id }) => id.startsWith("frontend-")).sort((a, b) => compareText(a.id, b.id));
  return { ...report, skills };
}
