import { type Protocol, type Reply, typedFrame } from "./protocol.js";

function contentOf(reply: Reply, id: string) {
  if ("text" in reply) {
    return {
      block: { type: "text", text: "" },
      delta: { type: "text_delta", text: reply.text },
      stopReason: "end_turn",
    };
  }
  return {
    block: { type: "tool_use", id: `toolu_${id}`, name: reply.tool, input: {} },
    delta: { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
    stopReason: "tool_use",
  };
}

export const anthropicMessages: Protocol = {
  id: "anthropic-messages",
  path: /^\/v1\/messages$/,
  frames(reply, { id, body }) {
    const last = contentOf(reply, id);
    const contents = "tool" in reply && reply.remark ? [contentOf({ text: reply.remark }, id), last] : [last];
    const { input = 0, cacheRead, cacheWrite, output = 0 } = reply.tokens ?? {};
    const usage = {
      input_tokens: input,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
      // The whole count comes only at the end.
      output_tokens: Math.min(output, 1),
    };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [], usage };
    return [
      typedFrame("message_start", { message }),
      ...contents.flatMap(({ block, delta }, index) => [
        typedFrame("content_block_start", { index, content_block: block }),
        typedFrame("content_block_delta", { index, delta }),
        typedFrame("content_block_stop", { index }),
      ]),
      typedFrame("message_delta", {
        delta: { stop_reason: last.stopReason },
        usage: { ...usage, output_tokens: output },
      }),
      typedFrame("message_stop"),
    ];
  },
};
