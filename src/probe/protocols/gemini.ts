import type { Protocol } from "./protocol.js";

export const gemini: Protocol = {
  id: "gemini",
  path: /^\/v1beta\/models\/[^/]+:streamGenerateContent$/,
  frames(reply, { id }) {
    const part = "text" in reply ? { text: reply.text } : { functionCall: { id, name: reply.tool, args: reply.input } };
    const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }];
    const usageMetadata = { promptTokenCount: 0, candidatesTokenCount: 0, totalTokenCount: 0 };
    return [{ data: { candidates, usageMetadata } }];
  },
};
