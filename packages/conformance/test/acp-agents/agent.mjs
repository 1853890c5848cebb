// An ACP agent with its own JSON-RPC. Its arguments switch on its faults. It speaks version 1, and with "v2" both.
import { exit, failure, onCancel, requests } from "./methods.mjs";
import { has } from "./switches.mjs";

const waiting = new Map();
let handlers = requests(1);
let lastId = 0;
let buffered = Buffer.alloc(0);

function write(fields) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: has("no-jsonrpc") ? undefined : "2.0", ...fields })}\n`);
}

const client = {
  notify: async (method, params) => write({ method, params }),
  request: (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, ({ result, error }) => (error ? reject(error) : resolve(result)));
      write({ id: lastId, method, params });
    }),
};

async function onRequest({ id, method, params }) {
  if (method === "initialize" && has("never-initializes")) return;
  if (method === "initialize" && has("v2") && params.protocolVersion >= 2) handlers = requests(2);
  try {
    if (!(method in handlers) && has("ignores-unknown-requests")) return;
    if (!(method in handlers)) throw failure(has("wrong-error-code") ? -32603 : -32601, "Method not found");
    const result = await handlers[method](params, client);
    write({ id, result });
    if (method === "session/new" && has("responds-twice")) write({ id, result });
  } catch ({ code, message }) {
    write({ id, error: { code: Number.isInteger(code) ? code : -32603, message } });
  }
}

function onLine(line) {
  let message;
  try {
    message = JSON.parse(line);
  } catch (error) {
    if (has("crashes-on-garbage")) throw error;
    return write({ id: null, error: { code: -32700, message: "Parse error" } });
  }
  if (message.method === undefined) waiting.get(message.id)?.(message);
  else if (message.id !== undefined) void onRequest(message);
  else if (message.method === "session/cancel") onCancel(message.params);
  else if (has("crashes-on-notification")) throw new Error("Unknown notification");
}

if (has("banner")) console.log("Starting the agent");
if (has("crashes-at-start")) throw new Error("No configuration");
process.stdout.on("error", () => {});
process.stdin.on("data", (chunk) => {
  buffered = Buffer.concat([buffered, has("decodes-each-read") ? Buffer.from(String(chunk)) : chunk]);
  for (let end = buffered.indexOf(10); end >= 0; end = buffered.indexOf(10)) {
    const line = String(buffered.subarray(0, end));
    buffered = buffered.subarray(end + 1);
    onLine(line);
  }
});
process.stdin.on("end", () => (has("ignores-end-of-input") ? setInterval(() => {}, 1000) : exit()));
