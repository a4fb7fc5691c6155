import { UsageError } from "../base/errors.js";

type Format = "text" | "json" | "sarif";

export interface FormatFlags {
  format?: Format;
  json?: boolean;
  sarif?: boolean;
}

export function outputFormat({ format, json, sarif }: FormatFlags): Format {
  const asked = new Set([format, json ? "json" : undefined, sarif ? "sarif" : undefined] as const);
  const formats = [...asked].filter((one) => one !== undefined);
  if (formats.length <= 1) return formats[0] ?? "text";
  throw new UsageError("USAGE", `One output cannot be both ${formats.join(" and ")}`, { hint: "Choose one." });
}
