// After a shell command that really pushed, reminds the agent to confirm CI. It speaks Claude Code's dialect.
import { text } from "node:stream/consumers";
import { pushes } from "./pushes.mjs";

const REMINDER =
  "You ran git push. If it went through, confirm that CI passes for that commit before you call the work done. " +
  "Wait for the result: a run that is pending or missing is not a pass.";

try {
  const command = JSON.parse(await text(process.stdin)).tool_input?.command;
  if (typeof command === "string" && pushes(command)) {
    console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: REMINDER } }));
  }
} catch (error) {
  // A missed reminder is no reason to fail the tool call, so the exit code stays 0.
  console.error(`confirm-ci: ${error.message}`);
}
