import { pathToFileURL } from "node:url";
import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { writeAtomically } from "../base/write.js";
import { catalogPlaces } from "../catalog/locate.js";
import { openSafely, realFolders } from "../doctor/open-safely.js";
import { openInBrowser } from "../preview/open-in-browser.js";
import { attentionOf } from "./attention.js";
import { exposureNotes, namedPlace, usualPlace } from "./destination.js";
import { countsOf, distinct, gatherFacts } from "./facts.js";
import { reportPage } from "./page/page.js";
import type { ReportOptions, ReportResult } from "./types.js";

/**
 * Writes one HTML page of the library, its cost and its use, which needs no server or network. It needs no trust, and
 * runs and fetches nothing. A source that cannot be read costs only its own section, and is a warning.
 */
export async function writeReport(options: ReportOptions = {}): Promise<ReportResult> {
  const named = namedPlace(options);
  const folders = realFolders(options);
  const broken: Diagnostic[] = [];
  const { workspace } = openSafely(options, broken, folders.cache);
  // A --config that names nothing is the caller's mistake.
  if (options.config !== undefined) catalogPlaces(workspace);
  const path = named ?? usualPlace({ ...workspace, folders });

  const facts = await gatherFacts(workspace, options, broken);
  const attention = attentionOf(facts);
  writeAtomically(path, reportPage(facts, attention), { mode: 0o600, durable: false });

  const url = pathToFileURL(path).href;
  return {
    path,
    url,
    counts: countsOf(facts),
    attention: attention.map(({ diagnostic }) => diagnostic),
    diagnostics: [
      ...distinct(Object.values(facts.gaps).flat()).map(asWarning),
      ...(named ? exposureNotes(workspace, named) : []),
      ...(options.open ? await openInBrowser(url, workspace.env) : []),
    ],
  };
}
