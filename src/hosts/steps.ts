import { valueAt } from "../base/records.js";
import type { Arrivals } from "./host.js";

/** What arrived, as words for a step's message: "skills and hooks". Empty when nothing did. */
export function nameArrivals({ skills, servers, hooks }: Partial<Arrivals>): string {
  const kinds = [skills && "skills", servers && "MCP servers", hooks && "hooks"].filter(Boolean);
  return kinds.join(", ").replace(/, (?!.*, )/, " and ");
}

/** The value in force, from settings that are listed strongest first. */
export function settingIn(layers: readonly unknown[], keys: readonly string[]): unknown {
  return layers.map((layer) => valueAt(layer, keys)).find((value) => value !== undefined);
}
