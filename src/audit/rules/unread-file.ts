import { MOST_FILE_MIB } from "../read-target.js";
import type { AuditedFile, Hit, Rule } from "../rule.js";

const MEDIA = /\.(?:png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|woff2?|ttf|otf|eot|mp[34]|wav|ogg|webm|mov|DS_Store)$/i;
const PROGRAM_OR_ARCHIVE =
  /(?:\.(?:exe|dll|so|dylib|node|wasm|pyc|class|jar|bin|zip|t?gz|xz|7z|tar|whl)|[/\\][^./\\]+)$/i;

function judge({ path, role, fault }: AuditedFile): Pick<Hit, "severity" | "reason"> | undefined {
  if (!fault || (fault.kind === "binary" && role === "other" && MEDIA.test(path))) return undefined;
  const mayRun = role !== "other" && role !== "document";
  if (fault.kind === "binary" && role !== "other") {
    const reason = "Not read in full: it is binary or UTF-16, where UTF-8 text was expected";
    return { severity: mayRun ? "high" : "medium", reason };
  }
  const why = { binary: "it is binary", large: `it is over ${MOST_FILE_MIB} MiB`, unreadable: fault.detail }[
    fault.kind
  ];
  const isInert = role === "other" && fault.kind !== "unreadable" && !PROGRAM_OR_ARCHIVE.test(path);
  return { severity: mayRun ? "high" : isInert ? "low" : "medium", reason: `Not read: ${why}` };
}

export const unreadFile: Rule = {
  id: "unread-file",
  summary: "A file that the audit could not read",
  advice: "No rule vouches for this file. Look at it by other means.",
  severity: "medium",
  inFile(file) {
    const found = judge(file);
    return found ? [{ start: 0, end: 0, ...found }] : [];
  },
};
