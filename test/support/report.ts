import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { writeReport } from "../../src/report/write-report.js";

export const JOURNAL = ".local/state/kitbag/journal.jsonl";
export const DAY = 86_400_000;

/** The text of a journal, from `[id, days ago]` pairs. */
export function journalOf(loads) {
  const event = { format: 1, version: 1, hash: "0", layer: "operator", trusted: true, source: "", surface: "cli" };
  const timeOf = (days) => new Date(Date.now() - days * DAY).toISOString();
  return loads
    .map(([id, days]) => `${JSON.stringify({ ...event, id, qualifiedId: `@operator/${id}`, time: timeOf(days) })}\n`)
    .join("");
}

/** The result, with the `page`, the `rows` that its script gets, and the words of a `section`. */
export async function reportOf(box, options) {
  const result = await writeReport({ ...box.options, ...options });
  const page = readFileSync(result.path, "utf8");
  const section = (id) =>
    new RegExp(`<section id="${id}".*?>(.*?)</section>`, "s")
      .exec(page)[1]
      .replace(/<script.*?<\/script>|<[^>]*>/gs, " ")
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
      .replace(/\s+/g, " ");
  const packed = /<script id="skills".*?>(.*?)<\/script>/s.exec(page)?.[1];
  const data = packed ? gunzipSync(Buffer.from(packed, "base64")).toString() : "[]";
  // With the rows unpacked, so that a test of what the page must not hold sees them too.
  return { ...result, page: page + data, rows: JSON.parse(data), section };
}
