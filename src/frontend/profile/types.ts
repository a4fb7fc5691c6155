import type { Diagnostic } from "../../base/diagnostics.js";
import type { WorkspaceOptions } from "../../config/workspace.js";

export type DesignAspect = "fonts" | "typeSizes" | "colors" | "spacing" | "radii" | "shadows" | "motion";

/** Something that the source holds, and where. */
export interface ProfileEntry {
  name: string;
  /** From the repository's root. */
  path: string;
  line: number;
  /** How often it is used in the files that were read. */
  count: number;
}

/** A custom property, a Sass or Less variable, or an entry of a theme. `path` and `line` are where it is defined. */
export interface DesignToken extends ProfileEntry {
  /** With references to other tokens resolved. */
  value: string;
  /** In the dark theme, if it differs there. */
  dark?: string;
}

/** Each list has the most used first. */
export interface AspectProfile {
  tokens: DesignToken[];
  /** Values and utility classes that name no token. `path` and `line` are of the first use. */
  values: ProfileEntry[];
  /** How many there are. The lists hold the first 100. */
  total: { tokens: number; values: number };
}

export interface UiLibrary extends ProfileEntry {
  role: "components" | "styling" | "icons" | "motion";
}

/** A repository's design language, as its source shows it. */
export interface FrontendProfile {
  /** `none`: nothing was found. `values`: no token and no library of components. `system`: either of those. */
  basis: "none" | "values" | "system";
  /** The path of `brand/BRAND.md`, whenever it exists. It overrules all else here. */
  brand?: string;
  /** `count` is of the imports of one. */
  libraries: UiLibrary[];
  /** The 100 most used. */
  components: ProfileEntry[];
  aspects: Record<DesignAspect, AspectProfile>;
  filesRead: number;
  /** Whether a limit or a fault kept files out. The diagnostics say which. */
  truncated: boolean;
  cached: boolean;
  diagnostics: Diagnostic[];
}

export interface FrontendProfileOptions extends WorkspaceOptions {
  /** Reads the files again, although none has changed. */
  refresh?: boolean;
}
