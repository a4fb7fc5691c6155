import type { Template } from "../../portable/template.js";

/** Says in a server's delivered folder what the launcher is to start. */
export const SPEC_FILE = ".kitbag-server.json";
export const SPEC_VERSION = 1;

/** Before a variable's name, names a copy of it that the host's entry makes for the launcher. */
export const CARRIER_PREFIX = "KITBAG_VALUE_";

export type LaunchSpec = {
  version: typeof SPEC_VERSION;
  /** The project's root, from the server's folder. Absent for a global server, whose project is where it starts. */
  project?: string;
  carrierMark?: string;
} & (
  | { type: "stdio"; command: Template; args: Template[]; env: Record<string, Template>; hasFiles: boolean }
  | { type: "http" | "sse"; url: Template; headers: Record<string, Template> }
);
