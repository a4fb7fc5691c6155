import { roleOf } from "../../elements/semantics.js";
import { isNamed, keywordOf, mayHave, wordsOf } from "../../elements/tree.js";
import { anyInside, selfOrAround } from "../../kin.js";
import { attributeOf, type Element, type Unknown } from "../../model.js";
import type { Rule } from "../../rule.js";

const TOAST = /(^|\s)(toast|snackbar)s?( (container|message|region|success|error|warning|info))?$/;
const VALIDATION = /\b((error|validation|success) (message|msg|text)|(field|form|input) error|invalid feedback)$/;
const ERROR_VALUE = /\b(errors?|err)( (message|msg|text))?$|^errors \w+( message)?$/;
const ERROR_COLOUR = /^text (red|danger|destructive)\b/;
const ANNOUNCING_COMPONENT = /\b(alert|toast|toaster|snackbar|live|announcer?|message|dialog|modal)\b/;

export const dynamicAnnouncement: Rule = {
  id: "a11y/dynamic-announcement",
  severity: "advisory",
  summary: "A toast or validation message appears without being announced to screen readers.",
  remedy: 'Put it in an element with role="status", or role="alert" for a failure.',
  check(file) {
    const messages = new Set(file.elements.filter(isMessage));
    const isInMessage = selfOrAround((outer) => messages.has(outer));
    // A field that points at its message has it read out with its name.
    const fieldsPoint = file.elements.some(({ attributes }) =>
      attributes.some(({ name }) => /^aria-(describedby|errormessage)$/.test(name)),
    );
    return [...messages].filter(
      (message) => !isInMessage(message.parent) && !mayBeAnnounced(message) && !(fieldsPoint && mayHave(message, "id")),
    );
  },
};

function isMessage(element: Element): boolean {
  if (element.isComponent || !/^(div|span|p|small|ul|section|aside)$/.test(element.tag)) return false;
  if (isNamed(element, TOAST) || isNamed(element, /\bvalidation (message|error)$/)) return true;
  const isConditional = element.branch.length > (element.parent?.branch.length ?? Number.POSITIVE_INFINITY);
  const values = element.children.filter((child) => child.kind === "unknown");
  if (isNamed(element, VALIDATION)) return isConditional || values.length > 0 || element.children.length === 0;
  const looksLikeError = isNamed(element, /\berror$/) || (element.tag === "p" && isNamed(element, ERROR_COLOUR));
  const isError = (value: Unknown): boolean => looksLikeError || ERROR_VALUE.test(wordsOf(value.evidence));
  return isConditional && values.some(isError);
}

function announces(element: Element): boolean {
  return (
    (element.isComponent && ANNOUNCING_COMPONENT.test(wordsOf(element.tag))) ||
    element.tag === "output" ||
    /^(alert|alertdialog|status|log)$/.test(roleOf(element) ?? "") ||
    (attributeOf(element, "aria-live").attribute !== undefined && keywordOf(element, "aria-live") !== "off")
  );
}

const announcesAround = selfOrAround(announces);
const announcesInside = anyInside((node) => node.kind === "element" && announces(node));

function mayBeAnnounced(message: Element): boolean {
  return announcesAround(message) || announcesInside(message) || attributeOf(message, "role").kind === "unknown";
}
