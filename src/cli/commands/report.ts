import { count } from "../../base/text.js";
import { writeReport } from "../../report/write-report.js";
import type { Handler } from "../command.js";

export const report: Handler<{ out?: string; open?: boolean }> = async ({ workspace, flags }) => {
  const json = await writeReport({ ...workspace, out: flags.out, open: flags.open });
  const { path, counts, attention } = json;
  const pressing = attention.filter(({ severity }) => severity !== "info").length;
  const subject = counts.skills === null ? "" : ` on ${count(counts.skills, "skill")}`;
  const lead = pressing > 0 ? `, with ${count(pressing, "thing")} to look at` : "";
  return {
    json,
    text: [`Wrote a report${subject}${lead}:`, path, ...(flags.open ? [] : ["Open it in a browser, or add --open."])],
  };
};
