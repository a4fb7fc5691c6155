import { UserError } from "../base/errors.js";
import { isRecord, valueAt } from "../base/records.js";
import { parseTemplate, type Template } from "../portable/template.js";
import type { Position } from "./json-file.js";
import { refuseLongTexts } from "./limits.js";

interface Definition {
  code: string;
  /** Starts each message: "The hook @local/guard". */
  subject: string;
  data: unknown;
  at(keys: string[]): Position;
}

export interface FieldReader {
  invalid(field: string, problem: string, hint: string): UserError;
  optionalText(field: string): string | undefined;
  /** Text that must be there. `example` is a value for the hint. */
  text(field: string, example: string): string;
  texts(field: string): string[] | undefined;
  templates(field: string): Template[];
  templatesByName(field: string): Record<string, Template>;
}

/** `"PORT": 8080` can only mean the text 8080. */
function asText(value: unknown): string | undefined {
  const text = ["string", "number", "boolean"].includes(typeof value) ? String(value) : undefined;
  return text?.includes("\0") ? undefined : text;
}

/** Reads the fields of a hook's or a server's definition. `oauth.scopes` names a nested one; null counts as absent. */
export function fieldsOf({ code, subject, data, at }: Definition): FieldReader {
  function read(field: string): unknown {
    const value = valueAt(data, field.split(".")) ?? undefined;
    refuseLongTexts(value, () => at(field.split(".")));
    return value;
  }
  const invalid = (field: string, problem: string, hint: string) =>
    new UserError(code, `${subject} ${problem}`, { ...at(field.split(".")), hint });
  const misshapen = (field: string, shape: string, example: string) =>
    invalid(field, `needs "${field}" to be ${shape}`, `Write it as ${example}.`);

  function optionalText(field: string): string | undefined {
    const value = read(field);
    if (value === undefined || (typeof value === "string" && value === asText(value))) return value;
    throw misshapen(field, "text", "one string in double quotes");
  }

  function texts(field: string): string[] | undefined {
    const value = read(field);
    if (value === undefined) return undefined;
    const items = Array.isArray(value) ? value.map(asText) : [undefined];
    if (items.every((item) => item !== undefined)) return items;
    throw misshapen(field, "a list of strings", '["one", "two"]');
  }

  return {
    invalid,
    optionalText,
    texts,
    text(field, example) {
      const value = optionalText(field);
      if (value?.trim()) return value;
      throw invalid(field, `has no "${field}"`, `Add one, such as "${field}": "${example}".`);
    },
    templates: (field) => (texts(field) ?? []).map(parseTemplate),
    templatesByName(field) {
      const value = read(field) ?? {};
      const fault = () => misshapen(field, "an object of names and strings", '{ "NAME": "value" }');
      if (!isRecord(value)) throw fault();
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => {
          const text = asText(item);
          if (text === undefined || !/^[^=\p{Cc}]+$/u.test(name)) throw fault();
          return [name, parseTemplate(text)];
        }),
      );
    },
  };
}
