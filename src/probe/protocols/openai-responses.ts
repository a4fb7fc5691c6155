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
  const call_id = `call_${id}`;
  // The search that loads deferred tools is called like a tool, but has an item type of its own.
  if (reply.tool === "tool_search" && !reply.namespace) {
    return { type: "tool_search_call", call_id, execution: "client", arguments: reply.input };
  }
  if (typeof reply.input === "string")
    return { type: "custom_tool_call", call_id, name: reply.tool, input: reply.input };
  return {
    type: "function_call",
    call_id,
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
    const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = reply.tokens ?? {};
    const sent = input + cacheRead + cacheWrite;
    const usage = {
      input_tokens: sent,
      input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
      output_tokens: output,
      total_tokens: sent + output,
    };
    return [
      typedFrame("response.created", { response }),
      typedFrame("response.output_item.done", { item: itemOf(reply, id) }),
      typedFrame("response.completed", { response: { ...response, usage } }),
    ];
  },
};
