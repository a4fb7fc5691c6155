import { UserError } from "../base/errors.js";
import { count } from "../base/text.js";
import { type Limits, STRICT_LIMITS } from "../config/settings.js";

export function refuseOverLimit(limits: Limits, key: keyof Limits, subject: string, amount: number): void {
  if (amount <= limits[key]) return;
  const unit = key.endsWith("Files") ? "file" : key.endsWith("Characters") ? "character" : "byte";
  // Files are not counted past the limit.
  const size = unit === "file" ? "is" : `has ${count(amount, unit)},`;
  const isStrict = limits === STRICT_LIMITS;
  const message = `${subject} ${size} over the ${isStrict ? "strict " : ""}limit of ${count(limits[key], unit)}`;
  throw new UserError("LIMIT_EXCEEDED", message, {
    hint: isStrict ? "Make it smaller." : `Make it smaller, or raise ${key} in the operator's config.json.`,
  });
}
