import { join } from "node:path";
import { type Access, type HostHeadless, modelFlag } from "../headless-support.js";
import { imageGuard, whyImagesDropped } from "./image-guard.js";
import { ownPath } from "./paths.js";

const GUARD = "guard.mjs";
const IMAGE_GUARD = "image-guard.mjs";

const TOOLS: Record<Access, string[]> = {
  none: ["--no-tools"],
  read: ["--tools", "read,grep,find,ls"],
  write: ["--tools", "read,grep,find,ls,edit,write"],
};

/**
 * By itself Pi writes wherever the user may. The call gets the path that was checked, since Pi would read a leading
 * `~` or `@`, and odd spaces, in its own way. A handler that throws, as for a broken link, blocks the call.
 */
const GUARD_CODE = String.raw`import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

const real = (path) =>
  lstatSync(path, { throwIfNoEntry: false }) ? realpathSync.native(path) : join(real(dirname(path)), basename(path));

export default (pi) =>
  pi.on("tool_call", ({ toolName, input }) => {
    if (toolName !== "edit" && toolName !== "write") return;
    const path = real(resolve(input.path));
    const inside = relative(real(process.cwd()), path);
    const isBarred = inside.split(sep).some((part) => /^(\.\.|\.git|\.pi|~)$|[^\S ]/i.test(part));
    if (isBarred || isAbsolute(inside))
      return { block: true, reason: "Only the project's files may be changed, and none in .git or .pi." };
    input.path = path;
  });
`;

export const headless: HostHeadless = {
  start(errand) {
    const { access, model, scratch, images } = errand;
    const extensions = {
      ...(access === "write" && { [GUARD]: GUARD_CODE }),
      ...(images.length > 0 && { [IMAGE_GUARD]: imageGuard(errand) }),
    };
    return {
      args: [
        ...["--print", "--no-session", "--no-approve", "--no-mcp"],
        ...["--no-skills", "--no-prompt-templates", "--no-context-files"],
        ...TOOLS[access],
        ...Object.keys(extensions).flatMap((name) => ["--extension", join(scratch, name)]),
        ...modelFlag(model),
        ...images.map(({ path }) => `@${path}`),
      ],
      // The user's own extensions stay, since one may be their provider. kitbag's hook is among them, and finds itself off.
      env: { KITBAG_HOME: scratch },
      files: { "config.json": JSON.stringify({ hooks: { enabled: false } }), ...extensions },
    };
  },
  outcome: (stdout) => ({ text: stdout, imagesDropped: whyImagesDropped(stdout) }),
  providerFile: ownPath("models.json").user,
  folderVariable: "PI_CODING_AGENT_DIR",
  loginHint: "Start `pi` and enter /login, or set your provider's key.",
};
