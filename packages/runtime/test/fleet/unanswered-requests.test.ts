import { REQUEST_CAPABILITIES } from "@turnwire/protocol";
import { expect, test } from "vitest";
import { UnansweredRequests } from "../../src/fleet/node/unanswered-requests.js";

const line = (message) => ({ text: JSON.stringify({ version: 1, ...message }) });

test.each(Object.keys(REQUEST_CAPABILITIES))("a %s is repeated for the next host until it has a reply", (type) => {
  const requests = new UnansweredRequests();
  requests.note(line({ type, message_id: "r", seq: 7, payload: {} }));
  expect(requests.again().map(({ text }) => JSON.parse(text))).toEqual([
    { version: 1, type, message_id: "r", payload: {} },
  ]);
  requests.note(line({ type: "request.reply", payload: { request_id: "r", result: {} } }));
  expect(requests.again()).toEqual([]);
});
