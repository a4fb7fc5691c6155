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
    const { block, delta, stopReason } = contentOf(reply, id);
    const usage = { input_tokens: 0, output_tokens: 0 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [], usage };
    return [
      typedFrame("message_start", { message }),
      typedFrame("content_block_start", { index: 0, content_block: block }),
      typedFrame("content_block_delta", { index: 0, delta }),
      typedFrame("content_block_stop", { index: 0 }),
      typedFrame("message_delta", { delta: { stop_reason: stopReason }, usage }),
      typedFrame("message_stop"),
    ];
  },
};
