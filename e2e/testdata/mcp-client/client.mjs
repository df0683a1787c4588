// Starts the server given as arguments, and makes one tool call for each line
// of JSON on stdin. It prints the list of tools, then each result.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "e2e", version: "1" }, { capabilities: { elicitation: {} } });
let answer = "decline";
client.setRequestHandler(ElicitRequestSchema, () => ({ action: answer, content: {} }));
client.onerror = (error) => {
  console.error("not protocol:", error);
  process.exit(1);
};
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
console.log(JSON.stringify(await client.listTools()));
for await (const line of createInterface({ input: process.stdin })) {
  const call = JSON.parse(line);
  answer = call.answer;
  console.log(JSON.stringify(await client.callTool({ name: call.name, arguments: call.arguments })));
}
await client.close();
