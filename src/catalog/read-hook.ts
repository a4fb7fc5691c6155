import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors.js";
import type { Limits } from "../config/settings.js";
import type { Hook, HookHandler } from "../portable/artifact.js";
import { generated, type WantedFiles } from "../portable/files.js";
import { mergeConfig } from "./bodies.js";
import type { Catalog, CatalogItem } from "./catalog.js";
import { referencesOf } from "./choose.js";
import { type JsonFile, readJsonFile } from "./json-file.js";
import { HOOK_FILE } from "./kinds.js";
import { fieldsOf } from "./read-fields.js";
import { readFile, readFolder } from "./read-folder.js";

function handlerOf(item: CatalogItem, file: JsonFile): HookHandler {
  const subject = `The hook ${item.qualifiedId}`;
  const fields = fieldsOf({ code: "HOOK_INVALID", subject, data: file.data, at: (keys) => file.at(...keys) });
  const matcher = fields.optionalText("matcher");
  const timeoutSeconds = file.data.timeout_seconds ?? undefined;
  if (
    timeoutSeconds !== undefined &&
    !(typeof timeoutSeconds === "number" && timeoutSeconds > 0 && timeoutSeconds < Infinity)
  ) {
    throw fields.invalid(
      "timeout_seconds",
      'needs "timeout_seconds" to be a number above 0',
      "Write it without quotes, such as 30.",
    );
  }
  return {
    event: fields.text("event", "pre_tool_call"),
    ...(matcher && { matcher }),
    command: fields.text("command", "./run.sh"),
    args: fields.templates("args"),
    env: fields.templatesByName("env"),
    ...(timeoutSeconds !== undefined && { timeoutSeconds }),
  };
}

function referenceFiles(catalog: Catalog, item: CatalogItem, limits: Limits): WantedFiles {
  const files: WantedFiles = new Map();
  for (const { body } of referencesOf(catalog, item)) {
    if (body === undefined) continue;
    const [name, file] = [`references/${basename(body)}`, readFile(body, limits)];
    if ((files.get(name) ?? file).hash !== file.hash) {
      throw new UserError(
        "HOOK_INVALID",
        `The hook ${item.qualifiedId} has two references that would both be ${name}`,
        {
          path: item.index,
          line: readJsonFile(item.index)?.at(item.id, "references").line,
          hint: "Rename one of the two files.",
        },
      );
    }
    files.set(name, file);
  }
  return files;
}

/** A catalog's hook with all of its files. Throws when it could not run. */
export function readCatalogHook(catalog: Catalog, item: CatalogItem, limits: Limits): Hook {
  const file = item.body === undefined ? undefined : readJsonFile(join(item.body, HOOK_FILE));
  if (item.body === undefined || !file) {
    throw new UserError("BODY_MISSING", `The hook ${item.qualifiedId} has no ${HOOK_FILE} that can be read`, {
      path: item.index,
      line: readJsonFile(item.index)?.at(item.id, "path").line,
      hint: `Set "path" to the folder that holds its ${HOOK_FILE}.`,
    });
  }
  const handler = handlerOf(item, file);
  const own = readFolder(item.body, { boundary: item.boundary, limits });
  const files = new Map([...own, ...referenceFiles(catalog, item, limits)]);
  const config = mergeConfig(file.data["x-config"], item.entry["x-config"]);
  if (!isDeepStrictEqual(config, file.data["x-config"])) {
    files.set(HOOK_FILE, generated(`${JSON.stringify({ ...file.data, "x-config": config }, null, 2)}\n`));
  }
  return { id: item.id, source: item.qualifiedId, catalog: true, files, handlers: [handler] };
}
