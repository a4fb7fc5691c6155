import { answerClaude } from "../hooks/claude.js";
import { serve } from "../hooks/runner.js";

await serve(import.meta.url, answerClaude);
