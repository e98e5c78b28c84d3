// Reads the bodies of the three providers' formats as labelled passages of text: [label, text].

const list = (value) => [value ?? []].flat();
const json = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** A long id would otherwise be shown rounded. */
const keepDigits = (_, value, context) => (typeof value === "number" && JSON.rawJSON ? JSON.rawJSON(context.source) : value);

function parsed(text) {
  try {
    const value = JSON.parse(text, keepDigits);
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

/** JSON with line breaks, and any other text as it is. */
export const indent = (text) => json(parsed(text) ?? text);

const textOf = (content) => list(content).map((part) => part?.text ?? json(part)).join("\n");
const toolCall = (call) => [`Calls ${call.name}`, indent(json(call.input ?? call.arguments ?? {}))];

/** A message, or a part of one. Whatever is not known here is shown as JSON. */
function passages(part, speaker) {
  if (typeof part === "string") return [[speaker, indent(part)]];
  if (!part) return [];
  if (part.role === "tool" || part.type === "tool_result" || part.type === "function_call_output") {
    return [[part.is_error ? "Tool error" : "Tool result", textOf(part.content ?? part.output)]];
  }
  if (part.role) return [part.content, part.refusal, part.tool_calls].flatMap(list).flatMap((it) => passages(it, part.role));
  if (part.function || part.type === "tool_use" || part.type === "function_call") return [toolCall(part.function ?? part)];
  if (part.type === "thinking" || part.type === "reasoning") return [["Reasoning", part.thinking ?? textOf(part.summary)]];
  return [[speaker, part.text == null ? json(part) : indent(part.text)]];
}

/** Neither list has anything if the body is no JSON, as when it was too long to keep whole. */
export function readRequest(text) {
  const body = parsed(text) ?? {};
  const tool = (it) => [it.name ?? it.type, [it.description, json(it.input_schema ?? it.parameters)].filter(Boolean).join("\n\n")];
  return {
    passages: [
      ...list(body.system ?? body.instructions).flatMap((part) => passages(part, "system")),
      ...list(body.messages ?? body.input ?? body.file).flatMap((part) => passages(part, "user")),
    ],
    tools: list(body.tools).map((it) => tool(it.function ?? it)),
  };
}

export function readResponse(text) {
  const body = parsed(text) ?? {};
  const parts = body.content ?? body.output ?? body.choices?.[0]?.message ?? body.text;
  return list(parts).flatMap((part) => passages(part, "assistant"));
}
