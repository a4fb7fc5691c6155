import { frontendProfile } from "../../frontend/profile/library.js";
import { profileText } from "../../frontend/profile/text.js";
import type { Handler } from "../command.js";

export const profile: Handler<{ refresh?: boolean }> = async ({ workspace, flags }) => {
  const result = await frontendProfile({ ...workspace, refresh: flags.refresh });
  return { json: result, text: profileText(result) };
};
