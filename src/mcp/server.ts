import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../package.json";
import { type Call, calls } from "../calls.ts";
import { toLinepinError, UsageError } from "../errors.ts";
import { attempt } from "../fs/system.ts";
import { Session } from "../operations/session.ts";
import type { Settings } from "../operations/types.ts";
import { errorText, failuresText, notesText, textOf } from "../render/answer.ts";
import { asArguments, inputOf } from "./arguments.ts";
import { CallOrder, reachOf } from "./order.ts";
import { TOOLS, type ToolName } from "./tools.ts";
import { StdioTransport } from "./transport.ts";

/** Every tool takes `agent`. The list is paid for in each prompt, so it explains that once. */
function agentProperty(tool: string): object {
  const description = "A subagent gives its own name in every call, to keep its anchors and undo apart";
  return tool === "read" ? { type: "string", description } : { type: "string" };
}

const TOOL_LIST = Object.entries(TOOLS).map(([name, { description, isReadOnly, properties, required }]) => ({
  name,
  description,
  inputSchema: {
    type: "object" as const,
    properties: { ...properties, agent: agentProperty(name) },
    ...(required.length > 0 ? { required } : {}),
  },
  annotations: { readOnlyHint: isReadOnly, destructiveHint: !isReadOnly, openWorldHint: false },
}));

/** Serves the operations over stdio until input ends. */
export async function serve(given: Settings, encoding: string | undefined): Promise<void> {
  // A wrong root or encoding should stop the server's start, not each call.
  const session = await Session.open(given, encoding);
  session[Symbol.dispose]();
  const settings = {
    ...given,
    showRemoved: false,
    agent: given.agent || `mcp-${crypto.randomUUID().slice(0, 8)}`,
  };
  const order = new CallOrder();

  const callInTurn = (name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> => {
    if (!Object.hasOwn(TOOLS, name)) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `Unknown tool '${name}'. The tools are ${Object.keys(TOOLS).join(", ")}.`,
      );
    }
    const tool = TOOLS[name as ToolName];
    const { agent, ...own } = args;
    const reach = reachOf(session.project, name, tool.isReadOnly, attempt(() => inputOf(tool, own)) ?? {});
    return order.run(reach, () => callTool(name as ToolName, own, agent, { ...settings, signal }, encoding));
  };
  const newServer = (): Server => {
    const server = new Server({ name: "linepin", version }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools: JSON.parse(JSON.stringify(TOOL_LIST)) }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
      callInTurn(params.name, params.arguments ?? {}, mcpReq.signal),
    );
    return server;
  };

  const transport = new StdioTransport();
  serveStdio(newServer, { transport });
  await transport.run();
  // A cancelled call gets no reply, but may be in the middle of a change.
  await order.finished();
}

/** A caller's name counts within its connection, since other hosts' subagents may have the same. */
function agentOf({ agent: connection }: Settings, caller: unknown): string | undefined {
  if (caller === undefined || caller === null || caller === "") return connection;
  if (typeof caller !== "string" && typeof caller !== "number") throw new UsageError('"agent" must be a string.');
  return `${connection}/${caller}`;
}

/** Never rejects: a refusal is a result, so that the model reads it. */
async function callTool(
  name: ToolName,
  args: Record<string, unknown>,
  caller: unknown,
  settings: Settings,
  encoding: string | undefined,
): Promise<CallToolResult> {
  const voice = { maxBytes: settings.maxBytes, reword: asArguments };
  try {
    const input = { encoding, ...inputOf(TOOLS[name], args) } as { maxBytes?: number };
    voice.maxBytes = input.maxBytes ?? settings.maxBytes;
    const { answer, failures } = await (calls[name] as Call<object, object>)(input, {
      ...settings,
      agent: agentOf(settings, caller),
      maxBytes: voice.maxBytes,
    });
    const text = textOf(answer, voice) + (failures.length > 0 ? `\n${failuresText(failures, asArguments)}\n` : "");
    const asides = answer.isPlain && answer.notes.length > 0 ? [notesText(answer.notes, asArguments)] : [];
    return { content: [text, ...asides].map((part) => ({ type: "text", text: part })), isError: failures.length > 0 };
  } catch (thrown) {
    return { content: [{ type: "text", text: errorText(toLinepinError(thrown), voice) }], isError: true };
  }
}
