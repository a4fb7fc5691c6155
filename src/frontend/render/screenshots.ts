import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { sha256 } from "../../base/hash.js";
import { slugify } from "../../base/text.js";
import { MOST_ROUTES } from "./routes.js";
import type { Screenshot } from "./types.js";

export const VIEWPORTS = [
  { width: 390, height: 844 },
  { width: 768, height: 1024 },
  { width: 1440, height: 1000 },
];

// In a request with more than 20 images, Anthropic's API refuses a side over 2,000 px. It takes 32 MB in all, which
// 24 images of this size stay under in base64.
const IMAGE = { height: 2000, bytes: 900_000, mostOfOnePage: 4 };
const JPEG_QUALITIES = [85, 60, 30, 10];

/** How far down each page is captured, in px: fewer routes get more of the 24 images each. */
export function depthFor(routes: string[]): number {
  return IMAGE.height * Math.min(IMAGE.mostOfOnePage, Math.floor(MOST_ROUTES / routes.length));
}

export type Image = Pick<Screenshot, "top" | "height" | "pageHeight" | "mediaType"> & { bytes: Buffer };

/** As PNG, unless photographs make that too large. */
export async function photograph(page: Page, width: number, pageHeight: number, depth: number): Promise<Image[]> {
  const images: Image[] = [];
  for (let top = 0; top < Math.min(depth, pageHeight); top += IMAGE.height) {
    const height = Math.min(IMAGE.height, pageHeight - top);
    const options = { fullPage: true, clip: { x: 0, y: top, width, height }, animations: "disabled" } as const;
    let image: Image = { top, height, pageHeight, mediaType: "image/png", bytes: await page.screenshot(options) };
    for (const quality of JPEG_QUALITIES) {
      if (image.bytes.length <= IMAGE.bytes) break;
      image = {
        ...image,
        mediaType: "image/jpeg",
        bytes: await page.screenshot({ ...options, type: "jpeg", quality }),
      };
    }
    images.push(image);
  }
  return images;
}

/** `number` keeps apart two routes that are spelled alike. */
export function saveImage(
  folder: string,
  { number, route, viewport }: Pick<Screenshot, "route" | "viewport"> & { number: number },
  { bytes, ...image }: Image,
): Screenshot {
  const name = slugify(route.replace(/[^ -~]/g, " ").slice(0, 40)) || "home";
  const part = image.top > 0 ? `-from-${image.top}` : "";
  const path = join(
    folder,
    `${number}-${name}-${viewport.width}${part}.${image.mediaType === "image/png" ? "png" : "jpg"}`,
  );
  writeFileSync(path, bytes);
  return { route, viewport, ...image, path, hash: sha256(bytes) };
}
