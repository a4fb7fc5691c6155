const stringsIn = (value) => {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
};

/** Every string value in a request's body, one after another, free of JSON escaping. */
export const requestText = (request) => stringsIn(request.body).join("\n");

/** A script that always answers with text. */
export const say =
  (text = "Done.") =>
  () => ({ text });

/**
 * A script that answers each request with the next step, and then with "Done.". A step is a reply, a function from
 * the request to a reply, or a list of steps. It keeps count, so make one for each run.
 */
export function inTurn(...steps) {
  const left = steps.flat(Number.POSITIVE_INFINITY);
  return (request) => {
    const step = left.shift() ?? say();
    return typeof step === "function" ? step(request) : step;
  };
}

/** A script that makes one tool call and then answers with text. */
export const callOnce = (tool, input, { namespace, text = "Done." } = {}) =>
  inTurn({ tool, input, namespace }, { text });
