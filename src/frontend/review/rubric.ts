import type { VisualDimension, VisualFinding } from "./types.js";

export const PASS_MARK = 4;

/** What the scores 1 to 5 mean, as far as still images and a render's measurements can show it. */
export const ANCHORS: Record<VisualDimension, [string, string, string, string, string]> = {
  "product-specificity": [
    "a starter page or placeholder",
    "a template with the name changed",
    "real copy in a stock structure",
    "structure and signature follow from the product, or faithfully extend its established look",
    "recognisable with its name covered",
  ],
  "user-journey": [
    "no visible way to do the main task",
    "a dead end, or no way back",
    "the main path shows, but its entry, next step or ending is unclear",
    "each screen says where the user is and what comes next",
    "a default or shortcut visibly saves a step",
  ],
  hierarchy: [
    "the main thing is hidden, or something misleading leads",
    "decoration leads, or everything is equal",
    "the main thing is found after a search, or has a rival",
    "the eye lands on the main thing first at every width",
    "the whole reading order follows the order of decisions",
  ],
  "system-coherence": [
    "unstyled, or the screens look like different products",
    "the same role is styled in several ways",
    "a few stray values, or a duplicate component",
    "one role has one treatment, in keeping with the profile",
    "one screen teaches how to read the others",
  ],
  typography: [
    "text cannot be read",
    "tiny or clipped text, or a font that failed to load",
    "lines too long, levels too alike, or ragged figures",
    "distinct levels, a comfortable measure and aligned numbers",
    "type alone makes the content quick to scan",
  ],
  "color-contrast": [
    "needed content vanishes into its background",
    "body text or a main control fails its ratio",
    "a secondary pair fails, or the accent has several meanings",
    "no pair fails, and colour has a second signal",
    "colour gives state or priority at a glance",
  ],
  "layout-rhythm": [
    "overlap hides content or controls",
    "collisions, or spacing that groups the wrong things",
    "uniform gaps, stray edges or needless boxes",
    "spacing shows the groups, edges align, and density suits the surface",
    "the arrangement makes comparing or finding notably quicker",
  ],
  "interaction-affordance": [
    "the main control cannot be found",
    "controls look like text, or text like controls",
    "a control is small, crowded or ambiguous",
    "controls are recognisable and easy to hit, and the current choice shows",
    "each control sits by what it acts on and shows its consequence",
  ],
  "state-completeness": [
    "a spinner, a raw error or a void stands in for the screen",
    "a state that is shown has no explanation",
    "a state is vague or has no next action, or the brief's states leave out an evident one",
    "each state that is shown says what happened and what to do",
    "an empty or failed state actively helps the user on",
  ],
  "responsive-composition": [
    "the main task cannot be done at one width",
    "sideways scrolling, or lost features",
    "it fits, but is stacked or stretched so that the task suffers",
    "each width is composed, and keeps the task within reach",
    "each width puts first what its users need most",
  ],
  accessibility: [
    "a barrier closes the main task to some users",
    "unnamed controls, unlabelled fields or another serious violation",
    "a lesser violation, such as in headings or landmarks, or a label that is only a placeholder",
    "no violation was measured or is visible",
    "visible care beyond the rules, such as generous targets and instructions before input",
  ],
  "content-clarity": [
    "the words mislead or mean nothing",
    "filler, invented claims or raw error codes",
    "understandable, with vague labels or shifting terms",
    "the users' own words, buttons that name results, errors that name the fix",
    "the copy answers the user's next question in few words",
  ],
  resilience: [
    "the page is broken as it stands",
    "its present data breaks it, or images or scripts fail",
    "text is cut where it matters, or a slightly longer value would plainly break it",
    "nothing breaks at any width, and there is room for longer and more content",
    "awkward content is shown, and handled gracefully",
  ],
};

export const DIMENSIONS = Object.keys(ANCHORS) as VisualDimension[];

/** Gravest first. */
export const SEVERITIES = ["critical", "major", "minor", "note"] as const;

export function failingFindings(findings: VisualFinding[]): VisualFinding[] {
  return findings.filter(({ severity }) => severity !== "note");
}

/** `hierarchy 3`, for each score under the mark. */
export function weakScores(scores: Record<VisualDimension, number>): string[] {
  return DIMENSIONS.filter((name) => scores[name] < PASS_MARK).map((name) => `${name} ${scores[name]}`);
}
