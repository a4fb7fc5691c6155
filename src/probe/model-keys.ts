import type { Environment } from "../base/environment.js";
import { keysMatching, STAND_IN } from "../hosts/probe-support.js";

const MODEL_KEY =
  /^(ANTHROPIC|(AZURE_)?OPENAI|GEMINI|OPENROUTER|XAI|GROQ|MISTRAL|DEEPSEEK|CEREBRAS)_(API_KEY|\w*TOKEN)$/;

/** The variables with which a hook, server or extension could spend tokens. */
export function modelKeysIn(env: Environment): string[] {
  return keysMatching(env, MODEL_KEY);
}

/** They stay set, as a server may not start without one. */
export function withoutModelKeys(env: Environment): Environment {
  return { ...env, ...Object.fromEntries(modelKeysIn(env).map((name) => [name, STAND_IN])) };
}
