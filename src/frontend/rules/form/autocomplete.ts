import { mayBeUnspoken } from "../../elements/semantics.js";
import { isOn, keywordOf, mayHave } from "../../elements/tree.js";
import { selfOrAround } from "../../kin.js";
import type { Element } from "../../model.js";
import type { Rule } from "../../rule.js";

// The autofill grammar of the HTML standard.
const FIELDS = [
  "((given|additional|family)-|nick|user)?name|honorific-(prefix|suffix)|(new|current)-password|one-time-code",
  "organization(-title)?|street-address|address-(line[1-3]|level[1-4])|country(-name)?|postal-code",
  "cc-(((given|additional|family)-)?name|number|exp(-month|-year)?|csc|type)|transaction-(currency|amount)",
  "language|bday(-day|-month|-year)?|sex|url|photo",
  "((home|work|mobile|fax|pager) )?(email|impp|tel(-(country-code|national|area-code|local(-prefix|-suffix)?|extension))?)",
];
const VALID = new RegExp(`^(on|off|(section-\\S* )?((shipping|billing) )?(${FIELDS.join("|")})( webauthn)?)$`);
const NEVER_FILLED = /^(hidden|button|submit|reset|image|checkbox|radio|file)$/;

export const autocomplete: Rule = {
  id: "form/autocomplete",
  severity: "advisory",
  summary: "A field has no autocomplete value that browsers know, so they must guess how to fill it.",
  remedy: 'Name its purpose, such as autocomplete="email", "tel", "current-password" or "new-password".',
  check: (file) =>
    file.elements.filter((element) => isFillable(element) && lacksPurpose(element) && !mayBeUnspoken(element, file)),
};

function isFillable(element: Element): boolean {
  return (
    /^(input|select|textarea)$/.test(element.tag) &&
    !NEVER_FILLED.test(keywordOf(element, "type") ?? "") &&
    !["disabled", "aria-disabled", "readonly"].some((name) => isOn(element, name))
  );
}

const isTurnedOff = selfOrAround((form) => keywordOf(form, "autocomplete") === "off");

function lacksPurpose(field: Element): boolean {
  const value = keywordOf(field, "autocomplete");
  if (value) return !VALID.test(value.replace(/\s+/g, " "));
  if (value === undefined && mayHave(field, "autocomplete")) return false;
  return /^(email|tel|password)$/.test(keywordOf(field, "type") ?? "") && !isTurnedOff(field.parent);
}
