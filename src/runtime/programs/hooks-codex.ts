import { answerCodex } from "../hooks/codex.js";
import { serve } from "../hooks/runner.js";

await serve(import.meta.url, answerCodex);
