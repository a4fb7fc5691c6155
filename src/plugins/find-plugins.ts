import { join, posix } from "node:path";
import * as z from "zod/mini";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists, statIfExists } from "../base/files.js";
import { groupBy, valueAt } from "../base/records.js";
import { FOLDER_VARIABLE } from "../portable/artifact.js";
import {
  type Declaration,
  fieldOf,
  invalid,
  itemsOf,
  locate,
  parseDeclaration,
  readDeclaration,
  realInside,
} from "./declaration.js";
import { attempt, type Findings } from "./findings.js";

export interface Plugin {
  name: string;
  /** A real path. */
  folder: string;
  /** The real folder of its package. */
  boundary: string;
  /** Its `plugin.json` and its entries in the marketplace. Each may declare parts. */
  manifests: Declaration[];
}

export const HOOKS_FILE = "hooks/hooks.json";
const MANIFEST_FOLDER = ".claude-plugin";

const manifestSchema = z.object({ name: z.optional(z.string()) });
const entrySchema = z.object({ name: z.string(), source: z.union([z.string(), z.object({})]) });
const marketplaceSchema = z.object({
  plugins: z.array(z.unknown()),
  metadata: z.optional(z.object({ pluginRoot: z.optional(z.string()) })),
});

/** Fit to be a folder's name and a key in every host's settings. */
export function safeId(name: string, fallback: string): string {
  const unaccented = name.normalize("NFKD").replace(/\p{M}/gu, "");
  const words = unaccented.slice(0, 64).match(/[a-z0-9]+(?:[_-]+[a-z0-9]+)*/gi);
  return words?.join("-") ?? fallback;
}

function listedPlugins(folder: string, boundary: string, findings: Findings): Plugin[] {
  const marketplace = readDeclaration(boundary, join(folder, MANIFEST_FOLDER, "marketplace.json"));
  if (!marketplace) return [];
  const pluginRoot = parseDeclaration(marketplaceSchema, marketplace).metadata?.pluginRoot ?? ".";
  return itemsOf(fieldOf(marketplace, "plugins")).flatMap((entry) =>
    attempt(findings, "A plugin of the marketplace", () => {
      const { name, source } = parseDeclaration(entrySchema, entry);
      if (typeof source !== "string" || /^[\w@.+-]{2,}:/.test(source)) {
        findings.notCarried.push({ plugin: name, part: "remote source", reason: "it is not fetched" });
        return [];
      }
      // Only bare names start at pluginRoot.
      const typed = /^[./\\]/.test(source) ? source : posix.join(pluginRoot, source);
      const place = locate(boundary, folder, typed, fieldOf(entry, "source"));
      if (!statIfExists(place)?.isDirectory()) throw invalid(fieldOf(entry, "source"), `There is no folder ${typed}`);
      return [{ name, folder: place, boundary, manifests: [entry] }];
    }),
  );
}

/** The manifest is optional, but without one only this variable tells a plugin from any folder with hooks. */
function isRootPlugin(folder: string, boundary: string): boolean {
  if (lstatIfExists(join(folder, MANIFEST_FOLDER, "plugin.json"))) return true;
  if (!lstatIfExists(join(folder, HOOKS_FILE))) return false;
  const hooks = unlessBroken(() => readDeclaration(boundary, join(folder, HOOKS_FILE)));
  return valueAt(hooks?.value, ["hooks"]) !== undefined && hooks?.text.includes(FOLDER_VARIABLE) === true;
}

/** The plugin at the package's top and those that its marketplace lists. A folder that is listed twice is one plugin. */
export function findPlugins(name: string, top: string, boundary: string, findings: Findings): Plugin[] {
  const folder = realInside(boundary, top);
  const listed = attempt(findings, "The marketplace", () => listedPlugins(folder, boundary, findings));
  const own = isRootPlugin(folder, boundary) ? [{ name, folder, boundary, manifests: [] }] : [];
  return [...groupBy<Plugin>([...listed, ...own], (plugin) => plugin.folder).values()].flatMap((mentions) => {
    const [plugin] = mentions;
    return attempt(findings, `Plugin ${plugin.name}`, () => {
      const entries = mentions.flatMap(({ manifests }) => manifests);
      const manifest = readDeclaration(boundary, join(plugin.folder, MANIFEST_FOLDER, "plugin.json"));
      if (!manifest) return [{ ...plugin, manifests: entries }];
      const declaredName = parseDeclaration(manifestSchema, manifest).name;
      return [{ ...plugin, name: declaredName || plugin.name, manifests: [manifest, ...entries] }];
    });
  });
}

/**
 * What `defaultFile` holds, then what the manifests add under `key`: inline, by path, or as a list of either.
 * A file that is named twice counts once.
 */
export function declarationsOf(plugin: Plugin, key: string, defaultFile: string, findings: Findings): Declaration[] {
  const { name, folder, boundary, manifests } = plugin;
  const subject = `A part of plugin ${name}`;
  const [standard] = attempt(findings, subject, () => {
    const file = realInside(boundary, join(folder, defaultFile));
    return lstatIfExists(file) ? [file] : [];
  });
  const named = (item: Declaration): Declaration[] => {
    if (typeof item.value !== "string") return [item];
    if (/^https?:|\.(mcpb|dxt)$/i.test(item.value)) {
      findings.notCarried.push({ plugin: name, part: `bundle ${item.value}` });
      return [];
    }
    const file = locate(boundary, folder, item.value, item);
    if (file === standard) return [];
    const declared = readDeclaration(boundary, file);
    if (!declared) throw invalid(item, `There is no file ${item.value}`);
    return [declared];
  };
  const all = [
    ...attempt(findings, subject, () => (standard ? [readDeclaration(boundary, standard) ?? []].flat() : [])),
    ...manifests
      .flatMap((manifest) => itemsOf(fieldOf(manifest, key)))
      .flatMap((item) => attempt(findings, subject, () => named(item))),
  ];
  return [...groupBy(all, ({ value }) => JSON.stringify(value)).values()].map(([first]) => first);
}
