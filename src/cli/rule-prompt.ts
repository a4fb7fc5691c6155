import type { RuleOptions } from "../prepare/options.js";
import type { Invocation } from "./command.js";
import { confirm } from "./confirm.js";
import { paragraph } from "./paragraph.js";

/** `--yes` accepts the allow rules; otherwise a person at a terminal is asked. */
export function rulePrompt(invocation: Invocation): RuleOptions {
  if (invocation.flags.yes || !invocation.terminal.interactive) return { acceptRules: invocation.flags.yes };
  return {
    confirmRules(offers) {
      const shown = [
        paragraph("These hosts ask before each skill that loads on demand. kitbag can add to their settings:"),
        ...offers.map(({ host, rules }) => `  ${host}: ${rules.join(", ")}`),
      ];
      return confirm(invocation, shown, [], "Let them find and read skills without asking?");
    },
  };
}
