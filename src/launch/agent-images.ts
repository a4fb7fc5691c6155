import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AttachedImage } from "../hosts/headless-support.js";
import type { AgentImage } from "./agent-types.js";

const NAME_CHARACTERS = 60;

/** Plain enough for any file system and argument parser. The number keeps two labels apart that come to the same. */
export function imageName({ label, mediaType }: AgentImage, index: number): string {
  const words = [String(index + 1).padStart(2, "0"), ...(label.match(/[a-z\d]+/gi) ?? [])];
  return `${words.join("-").slice(0, NAME_CHARACTERS)}.${mediaType === "image/png" ? "png" : "jpg"}`;
}

export function attachImages(images: AgentImage[], scratch: string): AttachedImage[] {
  return images.map((image, index) => {
    const name = imageName(image, index);
    writeFileSync(join(scratch, name), image.bytes);
    return { name, path: join(scratch, name), mediaType: image.mediaType, bytes: image.bytes };
  });
}
