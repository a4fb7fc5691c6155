/** The label of the operator's standing catalog. The project's, or the one that is named, has none. */
export const PERSONAL_CATALOG = "personal";
export const OWN_SKILLS_FOLDER = ".kitbag/skills";
