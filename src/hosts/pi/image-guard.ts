// Pi puts a line of text in the place of an image that it will not send, reports nothing, and lets the model answer.
import { valueAt } from "../../base/records.js";
import type { Errand } from "../headless-support.js";
import { ownPath } from "./paths.js";

const MARK = "kitbag: images dropped: ";

/** An extension that ends Pi before its request, since only Pi knows which model it has chosen. */
export function imageGuard({ images, places, read }: Errand): string {
  const isBlocked = Boolean(valueAt(read(ownPath("settings.json").user(places)), ["images", "blockImages"]));
  return `import { writeSync } from "node:fs";

function whyDropped(messages, model) {
  if (${isBlocked}) return "images.blockImages is set in its settings.json";
  if (!model.input.includes("image")) return \`the model \${model.id} is not declared with "input": ["text", "image"]\`;
  const attached = messages.flatMap(({ content }) => content).filter((part) => part?.type === "image");
  if (attached.length < ${images.length}) return "it could not read or scale one of them";
}

export default (pi) =>
  pi.on("context", ({ messages }, { model }) => {
    const reason = whyDropped(messages, model);
    if (!reason) return;
    writeSync(1, "${MARK}" + reason);
    process.exit(1);
  });
`;
}

/** The reason that the guard gave, if it ended Pi. */
export function whyImagesDropped(stdout: string): string | undefined {
  return stdout.startsWith(MARK) ? stdout.slice(MARK.length) : undefined;
}
