import { join } from "node:path";
import { stringsAt, valueAt } from "../../base/records.js";
import { type ContextRules, firstInEach, READS_ONLY_AT_START } from "../context-rules.js";
import { CONFIG, configFolder } from "./paths.js";

const NAMES = ["AGENTS.override.md", "AGENTS.md"];
const FURTHER_NAMES = ["project_doc_fallback_filenames"];

export const context: ContextRules = ({ places, directories, read }) => {
  const nearestFirst = [...directories.map((directory) => join(directory, CONFIG.project)), CONFIG.user(places)];
  const settings = nearestFirst.map(read).find((values) => valueAt(values, FURTHER_NAMES));
  return {
    ...READS_ONLY_AT_START,
    atStart: [
      ...firstInEach([configFolder(places)], NAMES),
      ...firstInEach(directories, [...NAMES, ...stringsAt(settings, FURTHER_NAMES)]),
    ],
  };
};
