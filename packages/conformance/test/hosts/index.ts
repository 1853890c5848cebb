import { fileURLToPath } from "node:url";

const DRIVER = fileURLToPath(new URL("driver.mjs", import.meta.url));

/** The options that check the test host with some switches, such as "pings crlf". */
export function testHost(switches = ""): { command: string[] } {
  return { command: [process.execPath, DRIVER, ...switches.split(" ").filter(Boolean)] };
}

/** For each rule, the switches that each give the test host one fault against it. */
export const HOST_MUTANTS: Record<string, string[]> = {
  "delivery:well-formed": ["no-timestamp"],
  "delivery:only-when-idle": ["sends-after-result", "sends-before-ready"],
  "delivery:in-order": ["newest-first", "busy-goes-to-back"],
  "delivery:same-id": ["new-id-each-try", "one-id-for-all", "fails-unacknowledged"],
  "delivery:once": ["reruns-lost-turn", "runs-what-it-refuses"],
  "delivery:new-run": ["drops-new-run", "always-new-run"],
  "delivery:not-lost": ["failure-is-success", "drops-second-in-queue", "never-launches", "stops-every-agent"],
  "delivery:ack-matches": ["takes-any-ack", "takes-any-refusal", "needs-command-id"],
  "delivery:nested-ignored": ["takes-nested-ack"],
  "delivery:ack-bounded": ["waits-for-ack"],
  "delivery:after-budget": ["stalls-after-budget"],
  "delivery:restarts-worker": ["restarts-from-zero", "never-restarts", "restarts-only-on-send"],
  "reader:survives-garbage": ["crashes-on-garbage"],
  "reader:unknown-event": ["crashes-on-unknown-event", "forbids-unknown-fields"],
  "reader:split-output": ["splits-at-u2028", "decodes-each-chunk"],
  "reader:large-line": ["small-line-limit", "deaf-after-overlong-line"],
  "reader:last-line": ["drops-unterminated-line"],
  "reader:drains-stderr": ["ignores-stderr"],
  "reader:bad-counter": ["trusts-counters", "rounds-counters"],
  "stop:origin": ["session-as-targeted", "no-origin", "stops-by-sigterm"],
  "stop:session-scoped": ["session-by-prefix", "session-does-nothing"],
  "stop:blank-session": ["blank-session-matches"],
  "stop:stays-stopped": ["stop-keeps-queue", "restarts-after-stop"],
  "stop:cancel-reaches": ["cancel-does-nothing", "cancel-wrong-id"],
  "stop:grace": ["no-grace", "no-grace-at-deadline"],
  "stop:escalates": ["never-kills", "kills-by-sigterm", "crashes-after-grace"],
  "stop:deadline-keeps-output": ["deadline-drops-output", "no-deadline", "deadline-only-cancels"],
  "stop:no-orphans": ["kills-only-the-leader", "forgets-starting-worker"],
  "liveness:worker-lost": ["exit-0-is-success", "always-alive", "waits-for-the-pipe"],
  "liveness:never-ready": ["waits-for-ready"],
  "liveness:silent-worker": ["waits-in-silence"],
  "liveness:heartbeat-is-not-progress": ["heartbeat-is-progress", "heartbeat-prevents-eviction"],
  "recovery:queue-survives": ["queue-in-memory", "forgets-agents"],
  "recovery:counters-survive": ["counters-in-memory"],
  "recovery:no-double-worker": ["ignores-survivor"],
  "tree:roster": ["spawns-any-definition", "shows-all-definitions", "hides-roster"],
  "tree:depth": ["one-level-too-deep", "one-level-too-shallow"],
  "tree:width": ["width-counts-ended", "width-counts-running"],
  "tree:size": ["size-counts-live"],
  "tree:own-descendants-only": [
    "reaches-whole-tree",
    "reaches-only-children",
    "lists-every-task",
    "crashes-on-foreign-task",
  ],
  "tree:deny-inherited": ["inherits-from-parent-only", "denies-only-at-first", "denies-in-memory"],
  "tree:fails-closed": ["checks-own-denies-only", "budget-fails-open"],
  "tree:budget-conserved": [
    "grants-all-that-is-left",
    "parent-keeps-budget",
    "ignores-usage",
    "counts-only-input",
    "never-refunds",
    "refunds-twice",
    "refunds-lost-worker",
    "budget-in-memory",
  ],
  "tree:cancel-cascades": [
    "cancels-one-level",
    "cancel-spares-queued",
    "cancels-whole-family",
    "cascades-as-user",
    "spawns-while-canceling",
  ],
  "tree:sibling-policy": ["failure-spares-siblings", "crash-spares-siblings", "always-cancels-siblings"],
  "tree:reply-once": ["repeats-take-effect", "ignores-repeats", "replies-twice"],
  "tree:message-once": ["drops-messages", "doubles-messages"],
  "tree:no-deadlock": ["waiter-keeps-slot", "refuses-without-slot"],
  "tree:wait-is-no-stall": ["wait-is-stall"],
  "tree:outcome-once": [
    "notifies-after-wait",
    "ignores-steered",
    "forgets-unacknowledged",
    "never-wakes-parent",
    "ends-before-its-tasks",
    "mailbox-in-memory",
  ],
};

/** Hosts that do things in another way than ours, and break no rule. */
export const ODD_HOSTS = {
  plain: "",
  // As one that was written for a worker of its own would.
  flags:
    "launches-by-flags task-at-launch spawn-waits-for-ready wraps-prompts signals-too never-steers rounds-half-up silent-while-canceling",
  hasty: "stop-answers-at-once refuses-while-stopping gives-up-early counts-budget-itself repeats-starts pings crlf",
  thrifty: "stops-ended-tasks cancels-tasks-of-the-failed refunds-between-turns hands-over-once-a-turn",
  evicting: "evicts-at-once",
};
