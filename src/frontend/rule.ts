import type { Located, SourceFile } from "./model.js";

export interface Rule {
  /** `<category>/<name>`. Waivers name it, so it never changes. */
  id: string;
  /** A blocking rule stays silent when in doubt. */
  severity: "blocking" | "advisory";
  /** What is wrong, in one sentence. */
  summary: string;
  /** What to do about it, in one sentence. */
  remedy: string;
  /** The hits, in any order. An element, attribute or declaration will do as one: only its line and evidence are kept. */
  check(file: SourceFile): Iterable<Located>;
}
