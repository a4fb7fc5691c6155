import type { Layer } from "../library/digest.js";

export interface NativeUse {
  host: string;
  use: "journalled" | "unknown";
  /** Why it is unknown, as a clause. */
  reason?: string;
}

export interface SkillUse {
  id: string;
  layer: Layer;
  loads: number;
  /** `unknown` where the journal has no load, but could not have had one. */
  use: "used" | "unused" | "unknown";
  /** The hosts that have the skill, and whose own use of it is not journalled. */
  unknownOn: string[];
}
