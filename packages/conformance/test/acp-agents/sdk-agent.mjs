// The test agent on ACP's official TypeScript SDK, in versions 1 and 2.
import { Readable, Writable } from "node:stream";
import * as v1 from "@agentclientprotocol/sdk";
import * as v2 from "@agentclientprotocol/sdk/experimental/v2";
import { exit, onCancel, requests } from "./methods.mjs";

function build(sdk, version) {
  const agent = sdk.agent({ name: "test-agent" }).onNotification("session/cancel", ({ params }) => onCancel(params));
  for (const [method, handle] of Object.entries(requests(version)))
    agent.onRequest(method, ({ params, client }) => handle(params, client));
  return agent;
}

const stream = v2.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin));
await v2.agentProtocolRouter().withV1(build(v1, 1)).withV2(build(v2, 2)).connect(stream).closed;
exit();
