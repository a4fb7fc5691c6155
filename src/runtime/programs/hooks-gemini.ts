import { answerGemini } from "../hooks/gemini.js";
import { serve } from "../hooks/runner.js";

await serve(import.meta.url, answerGemini);
