import { isOn } from "../../elements/tree.js";
import type { Rule } from "../../rule.js";

export const pasteBlocked: Rule = {
  id: "a11y/paste-blocked",
  severity: "blocking",
  summary: "Pasting is cancelled, which shuts out password managers and people who cannot retype.",
  remedy: "Let the paste happen, and validate the value afterwards.",
  check: (file) =>
    file.elements
      .filter((element) => !isOn(element, "readonly"))
      .flatMap(({ handlers }) => handlers)
      .concat(file.script.listeners)
      .filter(({ event, effect }) => event === "paste" && effect === "cancels"),
};
