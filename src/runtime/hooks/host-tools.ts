import { splitPatch } from "./patch.js";
import type { Tools } from "./tools.js";

/** Cursor runs Claude Code's hooks too, with its own name for the shell. */
export const CURSOR_TOOLS: Tools = { Shell: { as: ["Bash"] } };

export const CODEX_TOOLS: Tools = {
  Bash: { as: ["Bash"] },
  apply_patch: { as: ["Edit", "Write"], split: splitPatch },
  spawn_agent: { as: ["Agent", "Task"], fields: { message: "prompt", agent_type: "subagent_type" } },
  // Its `message` is encrypted for the model, so it is no `prompt` to read or add to.
  collaborationspawn_agent: { as: ["Agent", "Task"], fields: { agent_type: "subagent_type" } },
  view_image: { as: ["Read"], fields: { path: "file_path" } },
};

export const GEMINI_TOOLS: Tools = {
  run_shell_command: { as: ["Bash"], fields: { is_background: "run_in_background" } },
  read_file: { as: ["Read"] },
  write_file: { as: ["Write"] },
  replace: { as: ["Edit"], fields: { allow_multiple: "replace_all" } },
  glob: { as: ["Glob"], fields: { dir_path: "path" } },
  grep_search: { as: ["Grep"], fields: { dir_path: "path", include_pattern: "glob" } },
  list_directory: { as: ["LS"], fields: { dir_path: "path" } },
  web_fetch: { as: ["WebFetch"] },
  google_web_search: { as: ["WebSearch"] },
  write_todos: { as: ["TodoWrite"] },
  activate_skill: { as: ["Skill"], fields: { name: "skill" } },
  invoke_agent: { as: ["Agent", "Task"], fields: { agent_name: "subagent_type" } },
  ask_user: { as: ["AskUserQuestion"] },
  enter_plan_mode: { as: ["EnterPlanMode"] },
  exit_plan_mode: { as: ["ExitPlanMode"] },
};

export const OPENCODE_TOOLS: Tools = {
  bash: { as: ["Bash"] },
  read: { as: ["Read"], fields: { filePath: "file_path" } },
  write: { as: ["Write"], fields: { filePath: "file_path" } },
  edit: {
    as: ["Edit"],
    fields: { filePath: "file_path", oldString: "old_string", newString: "new_string", replaceAll: "replace_all" },
  },
  apply_patch: { as: ["Edit", "Write"], fields: { patchText: "command" }, split: splitPatch },
  glob: { as: ["Glob"] },
  grep: { as: ["Grep"], fields: { include: "glob" } },
  webfetch: { as: ["WebFetch"] },
  websearch: { as: ["WebSearch"] },
  todowrite: { as: ["TodoWrite"] },
  skill: { as: ["Skill"], fields: { name: "skill" } },
  task: { as: ["Agent", "Task"] },
  question: { as: ["AskUserQuestion"] },
};
