import { byteSize } from "../../base/text.js";

/** What a listing costs, which is less than its size where the host cuts it. */
export function perTurn({ bytes, cutAtBytes }: { bytes: number; cutAtBytes?: number }): string {
  return cutAtBytes === undefined
    ? `${byteSize(bytes)} per turn`
    : `about ${byteSize(cutAtBytes)} (cut from ${byteSize(bytes)}) per turn`;
}
