import { type Protocol, type Reply, typedFrame } from "./protocol.js";

function itemOf(reply: Reply, id: string) {
  if ("text" in reply) {
    return {
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      content: [{ type: "output_text", text: reply.text }],
    };
  }
  return {
    type: "function_call",
    call_id: `call_${id}`,
    name: reply.tool,
    namespace: reply.namespace,
    arguments: JSON.stringify(reply.input),
  };
}

export const openaiResponses: Protocol = {
  id: "openai-responses",
  path: /^\/v1\/responses$/,
  frames(reply, { id }) {
    const response = { id: `resp_${id}` };
    const usage = { input_tokens: 0, output_tokens: 0, total_tokens: 0 };
    return [
      typedFrame("response.created", { response }),
      typedFrame("response.output_item.done", { item: itemOf(reply, id) }),
      typedFrame("response.completed", { response: { ...response, usage } }),
    ];
  },
};
