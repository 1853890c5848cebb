import { openRequests } from "../tracking/track-request.js";
import { APPROVALS, doing, QUESTION, REPLY, REVIEW } from "./delegation-steps.js";
import { requestRules } from "./requests.js";
import { PING } from "./steps.js";

export const approveRules = requestRules({
  area: "approve",
  step: QUESTION,
  all: { steps: APPROVALS.flatMap((step) => [doing([step]), REPLY]) },
  meanwhile: {
    text: "It starts no tool call that it has put up for review until the decision has come.",
    scenario: { steps: [doing([REVIEW]), PING, REPLY] },
    check: (c, also) => ({
      tool({ line, id }) {
        const review = id === undefined ? undefined : openRequests(c.state).find(({ callIds }) => callIds.includes(id));
        if (review !== undefined && c.state.commandsRecorded)
          c.violate("Expected this call to wait: its review has had no decision.", line, [review.line], { also });
      },
    }),
  },
});
