// One notation for every promised interface, and one rule for what breaks it.
//
//   "string", "null", "unknown"    a primitive        ["string", "null"]          a union
//   "=claude"                      a literal          "#Diagnostic"               a named type
//   { id: …, "path?": … }          an object          { "[]": … }, { "*": … }     a list's items, a map's values
//   { "(1)": …, "=>": … }          a function         { is: "number", limits: … } a primitive with limits

const isLiteral = (shape) => typeof shape === "string" && shape.startsWith("=");
const isObject = (shape) => typeof shape === "object" && !shape.limits;
const primitiveOf = (shape) => (shape.limits ? shape.is : shape);
const bare = (key) => key.replace(/\?$/, "");
const isOptional = (key) => key.endsWith("?") || key === "*" || key === "[]";
const keyIn = (shape, key) => [bare(key), `${bare(key)}?`].find((one) => Object.hasOwn(shape, one));
const show = (shape) => (isObject(shape) ? `{ ${Object.keys(shape).slice(0, 4).join(", ")} }` : primitiveOf(shape));

/** Programs get these from one function and hand them to another whole, so a new key is no new demand. */
const HANDED_BACK = ["#LaunchPlan", "#AuditResult", "#FrontendCheckResult"];

const FLIPPED = { in: "out", out: "in" };

function tighterLimits({ limits: was = {} }, { limits: now = {} }) {
  return Object.keys(now).filter((name) => {
    if (name.startsWith("min")) return !(now[name] <= was[name]);
    return name.startsWith("max") ? !(now[name] >= was[name]) : now[name] !== was[name];
  });
}

/**
 * Each way in which `today` breaks a program that was written for `promised`. `flow` is "in" for what the program
 * gives, which may only widen, and "out" for what it gets, which may only gain keys and literals.
 */
export function breaks(promised, today, flow, names = { promised: {}, today: {} }) {
  const members = (shape, named) =>
    [shape].flat().flatMap((one) => (one[0] === "#" ? members(named[one.slice(1)], named) : [one]));

  function ofObjects(was, now, flow, at) {
    const lost = Object.keys(was).flatMap((key) => {
      const [match, path] = [keyIn(now, key), `${at} ${bare(key)}`];
      const inner = key.startsWith("(") ? FLIPPED[flow] : flow;
      if (!match) return [`${path} is gone`];
      if (match !== key && isOptional(match) === (inner === "out"))
        return [`${path} is now ${isOptional(match) ? "optional" : "required"}`];
      return ofUnions(was[key], now[match], inner, path);
    });
    const demands = Object.keys(now).filter(
      (key) => !keyIn(was, key) && !isOptional(key) && flow === (key.startsWith("(") ? "out" : "in"),
    );
    return [...lost, ...demands.map((key) => `${at} ${key} is new and required`)];
  }

  /** Undefined when the two are not even of one kind. */
  function ofMembers(was, now, flow, at) {
    if (isObject(was) && isObject(now)) return ofObjects(was, now, flow, at);
    if (flow === "in" && now === "string" && isLiteral(was)) return [];
    if (primitiveOf(was) !== primitiveOf(now)) return undefined;
    return tighterLimits(was, now).map((name) => `${at} has a tighter ${name}`);
  }

  function ofUnions(promised, today, flow, at) {
    if (flow === "in" && HANDED_BACK.includes(promised) && promised === today) return [];
    const [was, now] = [members(promised, names.promised), members(today, names.today)];
    if ((flow === "in" ? now : was).includes("unknown") || [promised, today].includes("unseen")) return [];
    const lost = was.flatMap((one) => {
      const [closest] = now
        .map((other) => ofMembers(one, other, flow, at))
        .filter(Boolean)
        .sort((a, b) => a.length - b.length);
      return closest ?? (flow === "out" && ["null", "undefined"].includes(one) ? [] : `${at} has lost ${show(one)}`);
    });
    const kindOf = (one) => (isLiteral(one) ? "literal" : isObject(one) ? "object" : primitiveOf(one));
    const gained = flow === "out" ? now.filter((one) => !was.map(kindOf).includes(kindOf(one))) : [];
    return [...lost, ...gained.map((one) => `${at} can now be ${show(one)}`)];
  }

  return ofUnions(promised, today, flow, "").map((line) => line.trim());
}

/** The same for each entry of a table, to which others may be added. */
export const breaksOfEach = (promised, today, flow) =>
  Object.keys(promised).flatMap((name) =>
    name in today ? breaks(promised[name], today[name], flow).map((line) => `${name}: ${line}`) : `${name} is gone`,
  );

export const union = (shapes) => (shapes.length === 1 ? shapes[0] : shapes);

/** The keys of these objects are data: the files and variables of a launch. */
const MAPS = ["files", "env"];

/** What all of these JSON values have in common. An empty list says nothing of its items. */
export function shapeOfValues(values, isMap = false) {
  const lists = values.filter(Array.isArray);
  const objects = values.filter((value) => value?.constructor === Object);
  const primitives = values.filter((value) => value === null || typeof value !== "object");
  const fields = [...new Set(objects.flatMap(Object.keys))].sort().map((key) => {
    const found = objects.filter((object) => key in object).map((object) => object[key]);
    return [found.length < objects.length ? `${key}?` : key, shapeOfValues(found, MAPS.includes(key))];
  });
  const shapeOfItems = (items) => (items.length > 0 ? shapeOfValues(items) : "unseen");
  const object = isMap ? { "*": shapeOfItems(objects.flatMap(Object.values)) } : Object.fromEntries(fields);
  return union([
    ...[...new Set(primitives.map((value) => (value === null ? "null" : typeof value)))].sort(),
    ...(lists.length > 0 ? [{ "[]": shapeOfItems(lists.flat()) }] : []),
    ...(objects.length > 0 ? [object] : []),
  ]);
}

const literalOf = (value) => `=${value}`;

/** For JSON Schema, as far as the settings and the MCP tools use it. */
export function shapeOfSchema(schema) {
  const { type = "unknown", properties = {}, required = [], additionalProperties: values, items = {} } = schema;
  if (schema.anyOf) return schema.anyOf.flatMap(shapeOfSchema);
  if (schema.enum || "const" in schema) return union((schema.enum ?? [schema.const]).map(literalOf));
  if (type === "array") return { "[]": shapeOfSchema(items) };
  if (type === "object") {
    const fields = Object.entries(properties).map(([key, one]) => [required.includes(key) ? key : `${key}?`, one]);
    if (typeof values === "object") fields.push(["*", values]);
    return Object.fromEntries(fields.map(([key, one]) => [key, shapeOfSchema(one)]));
  }
  const limits = Object.entries(schema).filter(([name]) => /^(min|max|pattern$)/.test(name));
  if (type === "integer") return { is: "number", limits: { whole: true, ...Object.fromEntries(limits) } };
  return limits.length > 0 ? { is: type, limits: Object.fromEntries(limits) } : type;
}
