import type { Table } from "./sentences.js";

/** What the specification demands of a worker. */
export const WORKERS: Table = {
  // README.md: Framing
  "Each message is one JSON object, in UTF-8, followed by LF.": ["frame:json-lines", "frame:utf8-input"],
  "Flush after each one.": ["ready:first", "turn:answered"],
  "Split the input at the byte LF and nowhere else.": ["frame:split-input"],
  "U+2028 and U+2029 are ordinary text.": ["frame:split-input"],
  "Writers should still escape them, because some line readers split there.": ["frame:escapes-separators"],
  "A read may end anywhere, even inside a character, and may hold several lines.": ["frame:split-input"],
  "Accept CRLF, a BOM at the start of the stream, blank lines, and a last line that has no LF.": [
    "frame:lenient-input",
    "frame:survives-garbage",
  ],
  "A line may have 16 MiB (16,777,216 bytes, not counting a BOM or its line end), and may nest 256 objects and arrays, the envelope included.":
    ["frame:large-input", "frame:json-lines", "frame:survives-garbage"],
  "Drop a line that passes either limit, without holding the rest of it in memory, report it once, and go on after the next LF.":
    ["frame:large-input", "frame:survives-garbage"],
  "A writer keeps under both limits, whatever its launch allows: it sends a long text as several deltas, and cuts an output further if it must.":
    ["frame:json-lines"],
  "A line that is no message ends nobody.": ["frame:survives-garbage"],
  "That covers invalid UTF-8, invalid JSON, a value that is no object, and an object without a string `type`.": [
    "frame:survives-garbage",
  ],
  "A worker answers it with `error`; it may answer a blank line too.": ["frame:survives-garbage"],
  "Standard output is for messages alone.": ["frame:json-lines"],
  // README.md: The envelope
  "`version` | `1`": ["envelope:complete"],
  "`type` | The command or event": ["envelope:complete"],
  "`message_id` | New for each message.": ["envelope:unique-id"],
  "A sender repeats one only when it sends the same message again.": ["envelope:unique-id"],
  "`agent_id` | From the launch": ["envelope:agent-id"],
  "`timestamp` | RFC 3339.": ["envelope:complete"],
  "`payload` | An object": ["envelope:complete"],
  "`turn_id` | Only on a message that belongs to a turn.": ["envelope:complete"],
  "Required on an acknowledging `turn.started`, `turn.result`, `turn.failed` and `agent.idle`, with the same value as in the payload.":
    ["envelope:complete"],
  "Optional on progress, which includes a nested `turn.started`, and on `turn.cancel`.": ["envelope:complete"],
  "Ids are non-empty strings that mean nothing but themselves.": ["envelope:complete", "envelope:payload"],
  "An integer is any JSON number without a fractional part, so `1.0` is one.": ["envelope:payload"],
  "A writer sends the first six fields, and leaves out an optional field in place of sending `null`.": [
    "envelope:complete",
  ],
  "A reader needs only `version` and `type`, and takes a missing or null payload for `{}`.": [
    "envelope:minimal",
    "frame:lenient-input",
  ],
  "It ignores fields and event types that it doesn't know, whenever they come, and keeps them if it stores or forwards the message.":
    ["envelope:unknown-fields"],
  "A worker answers an unknown command, or another `version`, with `error`, and goes on.": [
    "envelope:unknown-command",
    "envelope:unknown-version",
  ],
  // README.md: Commands
  "`turn.start` | `prompt` (string), `new_run?` (boolean), `settled?` (strings) | starts a turn.": [
    "turn:answered",
    "envelope:payload",
  ],
  "The `message_id` is the command id.": ["turn:answered", "envelope:payload"],
  "`turn.cancel` | `reason?` (string), `cause?` | ends the running turn, and stays": [
    "cancel:ends-turn",
    "turn:idle-after-result",
  ],
  "`agent.ping` | none | answers with `agent.heartbeat`, also during a turn": ["ping:answered"],
  "`agent.shutdown` | `origin?` | stops": ["shutdown:exits"],
  // README.md: Events
  "`agent.ready` | counters, `max_turns`, `capabilities?` (strings), `version?`, `cwd?`, `model?` | First, and once": [
    "ready:first",
    "envelope:payload",
  ],
  "`agent.heartbeat` | `activity?` (string) | Every `heartbeat_ms`, and after a ping.": [
    "heartbeat:periodic",
    "ping:answered",
  ],
  "`turn.started` | `turn_id`, `command_id`, `step` (any number for display, usually `lifetime_turns`), counters | The acknowledgement of a start.":
    ["turn:answered", "envelope:payload"],
  "Send it only when the prompt is as safe as you can make it.": {
    unobservable: "How safely a core worker has stored a prompt doesn't show on the wire.",
  },
  "`turn.started` | `nested_turn: true` | A model call inside the turn.": ["turn:one-at-a-time", "counter:step"],
  "`message.delta` | `delta` (string) | Progress: more of the turn's text": ["output:deltas", "output:deltas-add-up"],
  "`tool.started` | `id`, `name`, `args` (any JSON) | Progress": ["envelope:payload"],
  "`tool.finished` | `id`, `is_error` (boolean), `content` (any JSON) | Progress": ["envelope:payload"],
  "`turn.progress` | any fields | Progress": ["envelope:payload"],
  "`turn.result` | `turn_id`, `status`, `command_id?`, `output?`, `answer?`, `value?`, `summary?`, `error?`, `stack?`, `usage?`, `cause?` | Exactly once for each turn.":
    ["turn:one-result"],
  "No progress of that turn follows it.": ["turn:quiet-after-result"],
  "`turn.failed` | `turn_id`, `error` | Optional, after a result that did not succeed": ["turn:failure-reported"],
  "`agent.idle` | `turn_id`, counters | After each result, once a new start would not be refused as busy.": [
    "turn:idle-after-result",
    "turn:idle-means-idle",
  ],
  "A worker that is stopping leaves it out, unless it would still take a turn.": [
    "turn:idle-after-result",
    "turn:idle-means-idle",
  ],
  "`error` | `message` (string).": ["envelope:payload"],
  'A refused start adds `code: "turn_rejected"`, `reason` and `command_id`. | See below': [
    "turn:answered",
    "envelope:payload",
  ],
  "`agent.exited` | `reason`, `origin?` | Last": ["exit:last-word"],
  "A worker is idle after `agent.ready`.": ["turn:idle-means-idle"],
  "One that was given a task at launch, by some means of its own, is not: it acknowledges that turn with an empty `command_id`.":
    ["turn:idle-means-idle"],
  // README.md: Admitting a turn
  "Test a `turn.start` in this order, and stop at the first test that applies.": [
    "turn:duplicate-ignored",
    "turn:invalid-rejected",
    "turn:busy-rejected",
    "budget:enforced",
  ],
  "A refusal changes no counter.": ["counter:step", "turn:answered"],
  "1 | This process admitted its command id before, or refused it for `max_turns` | Send nothing.": [
    "turn:duplicate-ignored",
  ],
  "It is a duplicate.": ["turn:duplicate-ignored"],
  "2 | `prompt` is missing, no string, or only white space; or `new_run` is no boolean | Refuse it with the `reason` `invalid_payload`.":
    ["turn:invalid-rejected"],
  "3 | A turn is running | Refuse it with `busy`.": ["turn:busy-rejected", "turn:one-at-a-time"],
  "Don't queue it or remember its id: the host may send it again.": ["turn:busy-rejected", "turn:rejected-retry"],
  "4 | `new_run` is not true, `max_turns` is above 0, and `current_run_turns` has reached it | Refuse it with `max_turns`, as below.":
    ["budget:enforced"],
  "5 | Otherwise | If `new_run` is true, set `current_run_turns` to 0.": ["budget:new-run"],
  "Add 1 to both counters, choose a `turn_id`, and send `turn.started` with the new values.": [
    "counter:step",
    "turn:answered",
  ],
  "A start without a `message_id` is answered with an empty `command_id`, and is never a duplicate.": [
    "envelope:minimal",
  ],
  "A `turn_id` is never used twice in one process, and should not be across restarts.": [
    "turn:fresh-id",
    "turn:fresh-id-after-restart",
  ],
  // README.md: The budget
  "The counters are integers from 0 to 2^53 − 1, and stay at the top if they reach it.": [
    "counter:range",
    "counter:step",
  ],
  "A refusal for `max_turns` ends the way a turn does, so that a host that waits for `agent.idle` can go on with its queue:":
    ["budget:enforced", "budget:idle-after-reject"],
  // README.md: The result
  "`status` | `succeeded`, `failed` or `canceled`": ["envelope:payload"],
  "`command_id` | That of the start.": ["turn:one-result"],
  "Older workers leave it out; a new one should send it.": ["turn:result-command-id"],
  "`output` | The turn's text.": ["output:text"],
  "A failed or canceled turn keeps what it had.": ["cancel:keeps-output"],
  "`summary` | The first line of the answer, or else of the output, before any cut, without its line end, in at most 4,096 bytes.":
    ["output:bounded"],
  "`error` | `{code?, message}`.": ["envelope:payload"],
  "Absent or null when the turn succeeded.": ["turn:failure-reported"],
  "`usage` | `{input_tokens, output_tokens}`, for this turn alone": ["policy:usage-reported"],
  "`cause` | Why it was canceled: the cancel's `cause`, or the worker's own `budget` or `hook`": [
    "cancel:cause",
    "policy:budget-stops",
  ],
  "`output` has at most `max_output_bytes` bytes of UTF-8 and `max_output_lines` lines.": ["output:bounded"],
  "Lines end at LF, and a final LF begins no new one.": ["output:bounded"],
  "Cut a longer output between two characters, and end it with `...[output truncated]`.": [
    "output:bounded",
    "output:text",
  ],
  "It counts towards both caps, and is left out only if the byte cap is smaller than the marker itself.": [
    "output:bounded",
  ],
  "Replace a lone surrogate with U+FFFD.": ["output:well-formed"],
  // README.md: Cancelling
  "`turn.cancel` ends the running turn with the status `canceled`, and `agent.idle` follows as usual.": [
    "cancel:ends-turn",
    "turn:idle-after-result",
  ],
  "Its `cause` is `user`, `parent`, `budget` or `hook`; drop any other string, and still cancel.": [
    "cancel:ends-turn",
    "cancel:cause",
    "envelope:payload",
  ],
  "If no turn is running, do nothing, now or later.": ["cancel:idle-noop"],
  "If the envelope has a `turn_id` that is not the running turn's, ignore the cancel.": ["cancel:fenced"],
  "A cancel may come in the same read as its start.": ["cancel:early"],
  "Register the turn before you hand it to another thread or task.": ["cancel:early"],
  // README.md: Stopping
  "A worker stops for three reasons, and for no other.": ["exit:last-word"],
  "It reads `agent.shutdown` | `shutdown`, with the `origin`": ["exit:last-word", "shutdown:origin-echoed"],
  "It gets SIGTERM | `cancelled` (with two l's, unlike the status)": ["exit:sigterm"],
  "Its host has gone | `inbox-closed`, on either transport": ["exit:last-word"],
  "The worker then cancels its turn, sends that turn's result, sends `agent.exited`, waits until all of that is written, ends any process that it started, and exits with 0.":
    ["shutdown:settles-turn", "exit:last-word", "exit:no-orphans", "shutdown:exits"],
  "If several shutdowns come, the first one's origin is reported.": ["shutdown:first-wins"],
  "An origin that is some other string is left out of `agent.exited`, and the worker stops all the same.": [
    "shutdown:unknown-origin",
  ],
  "A payload that is no object, or whose `origin` is no string, gets `error`, and the worker goes on.": [
    "shutdown:invalid-payload",
  ],
  "The end of input stops a turn like any other loss of the host, so `echo LINE | worker` cancels the turn that it starts.":
    ["exit:host-gone"],
  "A closed standard output never crashes a worker.": ["exit:host-gone"],
  "A write that fails means that the host has gone: stop as above, without the messages, and exit with 0.": [
    "exit:host-gone",
  ],
  "Standard error may be closed too.": ["exit:host-gone"],
  // README.md: Launch
  "Use the default for a field that is absent, and for all of them if the variable is.": ["launch:defaults"],
  "A worker that can't use its launch says why on standard error, and exits with a code other than 0 in place of getting ready.":
    { unobservable: "Only the worker knows which launches it can't use." },
  "Remove the variable before you start a child, which could take it for its own.": {
    unobservable:
      "The kit can't make a worker start a child, and a child that keeps the variable shows that only if it is a worker too.",
  },
  "`agent_id` | your choice | For every envelope": ["envelope:agent-id"],
  "`workspace` | none | The directory in which the agent should work, if the host chose one.": {
    unobservable: "Where an agent works doesn't show on the wire.",
  },
  "`max_turns` | 0 | Turns in a run. 0 means no limit.": ["budget:enforced"],
  "`lifetime_turns`, `current_run_turns` | 0 | The counters to start from": ["counter:resumed"],
  "`heartbeat_ms` | 10,000 | The heartbeat's period": ["heartbeat:periodic"],
  "`max_output_bytes` | 500,000 |": ["output:bounded"],
  "`max_output_lines` | 5,000 |": ["output:bounded"],
  "`inbox` | none | The path to listen on": ["ready:first"],
  "`orphan_ms` | your choice | The longest that an inbox worker waits for a new connection after its last one has closed":
    ["exit:host-gone"],
  // README.md: Transports
  "Events go to standard output on both.": ["ready:first"],
  "`stdio` | standard input | the input ends, or a write fails": ["exit:host-gone"],
  "`inbox` | a Unix socket, or a named pipe on Windows, at the path `inbox` | a write to standard output fails, or no new connection comes in time":
    ["exit:host-gone"],
  "A worker with `replay` waits for a new host in place of stopping at a failed write.": ["replay:outlives-host"],
  "An inbox worker listens before it sends `agent.ready`, and replaces a dead socket that it finds at the path.": [
    "ready:first",
  ],
  "The newest connection wins, and is a stream of its own: half a line on the old one is never joined to it.": [
    "frame:split-input",
  ],
  // README.md: Capabilities
  "What a worker lists, it must do.": [
    "dedupe:answered",
    "replay:numbered",
    "steer:answered",
    "policy:accepted",
    "meter:reported",
    "delegate:sent",
    "approve:sent",
  ],
  "The kit reports a capability that is listed and then not used as violated, not as unknown.": [
    "dedupe:answered",
    "replay:numbered",
    "steer:answered",
    "policy:accepted",
    "meter:reported",
    "delegate:sent",
    "approve:sent",
  ],
  // capabilities.md: Capabilities
  "What it lists, it must do.": [
    "dedupe:answered",
    "replay:numbered",
    "steer:answered",
    "policy:accepted",
    "meter:reported",
    "delegate:sent",
    "approve:sent",
  ],
  // capabilities.md: dedupe
  "The worker remembers its turns across restarts, in `state_dir`.": ["dedupe:survives-restart"],
  "It lists `dedupe` only if its launch has one.": ["dedupe:needs-state-dir"],
  "`turn.started` | The command id and the `turn_id`, synced to the disk.": [
    "dedupe:survives-restart",
    "dedupe:same-turn",
  ],
  "The work begins only after that.": ["dedupe:survives-restart", "dedupe:same-turn"],
  "`turn.result` | The result.": ["dedupe:same-result"],
  "That covers the result of a `max_turns` refusal, and of a turn that a stop canceled.": ["dedupe:same-result"],
  "A start is a duplicate if any process of this agent admitted its command id or refused it for `max_turns`.": [
    "dedupe:survives-restart",
  ],
  "The test for it still comes first, and in place of silence the worker sends:": ["dedupe:answered"],
  "`turn.duplicate` | `command_id`; `turn_id`, the one that the first start got; `result?`, the payload of that turn's `turn.result`":
    ["dedupe:same-turn", "dedupe:same-result"],
  "`result` is absent only while that turn is running in this process.": ["dedupe:same-result"],
  "Its `turn.result` then follows as usual.": ["turn:one-result"],
  "A turn that was written down by an earlier process and has no result was cut short.": ["dedupe:worker-lost"],
  "Its result is `failed`, with the error code `worker_lost`.": ["dedupe:worker-lost"],
  "It never runs again.": ["dedupe:survives-restart"],
  "Nothing else follows from a duplicate: no counter moves, and no `turn.result` or `agent.idle` is sent for it.": [
    "dedupe:no-effect",
  ],
  "An id that was refused as `busy` or `invalid_payload` is not remembered.": ["dedupe:only-used-ids"],
  "The worker may forget the ids that a start lists as `settled`, and no others.": ["dedupe:keeps-unsettled"],
  "A worker that can't write the id down must not do the work.": {
    unobservable:
      "The kit can't make one write fail without knowing how the worker stores its ids, and root can write to any folder.",
  },
  "It acknowledges the turn and fails it at once.": {
    unobservable:
      "The kit can't make one write fail without knowing how the worker stores its ids, and root can write to any folder.",
  },
  // capabilities.md: replay
  "The worker numbers its events and keeps them until the host has stored them, so that it can outlive its host.": [
    "replay:keeps-unacked",
  ],
  "Each event has `seq` in its envelope: 1 for `agent.ready`, then one more for each.": ["replay:numbered"],
  "The numbers belong to one launch, which `epoch` names.": ["replay:numbered"],
  "`agent.ready` has `replay_bytes`, the size of the events that the worker will keep.": ["replay:states-size"],
  "`agent.ack` | `seq` | may drop the events up to and including that one.": ["replay:keeps-unacked"],
  "It sends no answer.": ["replay:ack-silent"],
  "`agent.attach` | `after` | sends the events that it has with a higher `seq`, in order, and then every later one, on the inbox connection that brought the command":
    ["replay:resends"],
  "An event that is sent again is the same message, with the same `seq` and `message_id`.": ["replay:same-message"],
  "After an attach, no new event goes to standard output.": ["replay:attach-channel"],
  "If that connection closes or a newer one replaces it, events wait for the next attach.": ["replay:attach-channel"],
  "Past `replay_bytes` the worker may drop its oldest events, and a host sees that as a gap in `seq`.": [
    "replay:resends",
  ],
  "Leave room for the largest result, and for the heartbeats of a long wait after it.": {
    unobservable: "How long a host will be away, and so how much room is enough, is not known to the kit.",
  },
  "On the `stdio` transport there is no connection to attach to, and the worker answers `agent.attach` with `error`.": [
    "replay:attach-channel",
  ],
  "On the inbox, a failed write to standard output doesn't stop the worker.": ["replay:outlives-host"],
  "It goes on with its turn.": ["replay:outlives-host"],
  "Its host has gone when it has had no connection for `orphan_ms`, counted from the close of the last one, or from the failed write if there never was one.":
    ["replay:orphan-exits"],
  // capabilities.md: steer
  "`turn.steer` | `text` | offers the text to the running turn, which takes it when it suits it, such as between two model calls":
    ["steer:reaches-turn"],
  "Each steer gets one of two answers, in which `command_id` is the steer's `message_id`:": ["steer:answered"],
  "`turn.steered` (`command_id`) | The turn has taken the text.": ["steer:reaches-turn"],
  "It comes before that turn's result.": ["steer:before-result"],
  '`error` (`code: "steer_rejected"`, `command_id`) | No turn is running, the envelope\'s `turn_id` names another turn, the turn has had or holds too many steers, or the turn ended without taking it':
    ["steer:idle-rejected", "steer:fenced", "steer:answered"],
  "A turn takes its steers in the order in which they came.": ["steer:in-order"],
  "A steer never reaches a later turn, and a rejected one has had no effect.": ["steer:no-later-turn"],
  "A steer that comes again during the same turn, with the same `message_id`, is taken once.": ["steer:taken-once"],
  // delegation.md: policy
  "`turn.start` may carry `policy`.": ["policy:accepted"],
  "It binds that turn, and no later one.": ["policy:one-turn"],
  "`persona?` | uses this text as its instructions on who it is, beside those of the worker's operator": [
    "policy:persona",
  ],
  "`denied_tools?` | calls no tool with one of these exact names, so no `tool.started` names one.": [
    "policy:denied-tools",
    "policy:exact-names",
  ],
  "A model that asks for one is told that a retry won't help, and the turn goes on.": ["policy:denial-continues"],
  "`max_tool_concurrency?` | has at most this many calls between `tool.started` and `tool.finished`.": [
    "policy:concurrency",
  ],
  "Default: 8.": ["policy:concurrency"],
  "`token_budget?` | stops once its input and output tokens together are above this": ["policy:budget-stops"],
  "A turn that is past its budget starts no further model call, tool call or request.": ["policy:budget-stops"],
  "Its result is `canceled` with the cause `budget`, and keeps its output.": ["policy:budget-stops"],
  "So it overshoots by one model call at most.": ["policy:budget-stops"],
  "A turn that uses exactly its budget is not past it.": ["policy:budget-exact"],
  "Under a `token_budget` the result has `usage`, whatever its status, with the overshoot included and also if it is zero.":
    ["policy:usage-reported"],
  // delegation.md: Requests
  "Its `message_id` is the request id, and its envelope has the `turn_id` of the running turn.": [
    "delegate:in-turn",
    "approve:in-turn",
  ],
  "A worker sends requests only between a `turn.started` and that turn's result.": [
    "delegate:in-turn",
    "approve:in-turn",
  ],
  "`request.reply` | `request_id`; `result`, or `error {code, message}`; `token_budget?`": [
    "delegate:takes-reply",
    "approve:takes-reply",
  ],
  "A refusal doesn't end the turn.": ["delegate:refusal-continues", "approve:refusal-continues"],
  "A worker ignores a reply that it is not waiting for, and sends no `error` for it.": [
    "delegate:stray-reply",
    "approve:stray-reply",
  ],
  "While it waits, a worker still sends heartbeats, answers pings and obeys a cancel or a shutdown.": [
    "delegate:responsive",
    "approve:responsive",
  ],
  "A cancel settles every open request, with or without a reply.": ["delegate:responsive", "approve:responsive"],
  "`token_budget` replaces the turn's budget.": ["delegate:budget-replaced"],
  "It counts from the start of the turn, as `usage` does.": ["delegate:budget-replaced"],
  "So when a new connection comes, a worker sends each open request again, with the same `message_id` and payload.": [
    "delegate:resent",
    "approve:resent",
  ],
  "Under `replay` that is a new event, with a new `seq`.": ["delegate:resent", "approve:resent"],
  // delegation.md: delegate
  "`task.spawn` | `agent`, `prompt`, `usage?`, `persona?`, `denied_tools?`, `token_budget?`, `workspace?`, `base?`, `step_id?`, `scope?`, `output_schema?` | `task_id`, `token_budget?` (the child's)":
    ["delegate:sent", "delegate:takes-reply"],
  "`task.send` | `task_id`, `text`, `usage?` | `{}`, once the message is stored.": ["envelope:payload"],
  "`task.wait` | `task_ids?`, `any?`, `timeout_ms?`, `again?` | `outcomes`, `pending`, `delivered`": [
    "delegate:sent",
    "delegate:takes-reply",
  ],
  "`task.cancel` | `task_id`, `reason?` | `{}`, once the cancel is stored": ["envelope:payload"],
  "`task.list` | | `tasks`: a `{task_id, parent_id, agent, status, step_id?}` for each descendant": [
    "envelope:payload",
  ],
  "Under a budget, `task.spawn` has `usage`, all that the turn has used so far, and its reply has the budget that remains to the turn.":
    ["delegate:usage-sent"],
  "The turn starts no model call between the two.": ["delegate:waits"],
  // delegation.md: Outcomes
  "waits for the task | the reply's `outcomes` | the event `request.ack {request_id}`, before the turn uses them": [
    "delegate:outcomes-acked",
  ],
  "So a wait withdraws every notice that the turn has not taken: the worker rejects (`steer_rejected`) each steer with `outcomes` that is waiting when it sends `task.wait`, or that comes while one is open.":
    ["delegate:wait-withdraws"],
  // delegation.md: approve
  "`approval.request` | `kind`, and the fields below | A decision: `action`, and the fields below": [
    "approve:sent",
    "approve:takes-reply",
  ],
  "`plan.step` | `step_id`, `status` (`running`, `done`, `failed`, `skipped`) | `steps` (`id`, `status`, `task_id?`), `ready`":
    ["envelope:payload"],
  "`plan_approval` | `title?`, `summary?`, `steps`: `{id, description, agent_id?, tool_name?, depends_on?, order?}` | `approve_plan`; `reject_plan` (`feedback`)":
    ["envelope:payload"],
  "`tool_review` | `calls`: `{id, name, input?}` | `approve_tools`; `reject_tools` (`feedback`); `modify_tools` (`modifications`: for each call its `id` and an `action`, which is `approve`, `deny`, or `modify` with a new `input`)":
    ["envelope:payload"],
  "`iteration_checkpoint` | `summary?` | `continue`": ["envelope:payload"],
  "`user_question` | `question_id`, `question`, `options?`, `multiple?`, `free_text?` | `answer_question` (`question_id`, and `selected` options or `text`)":
    ["envelope:payload"],
  "The turn doesn't do what it asked about until the decision has come, however long that takes.": ["approve:waits"],
  "The agent reports on its other steps with `plan.step`.": ["envelope:payload"],
  // delegation.md: Coordinator tools
  "A worker that gives these requests to a model should use these names, so that one deny list serves every worker.": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  "`create_task` | `task.spawn`": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  "`wait_for_task` | `task.wait`": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  "`continue_task` | `task.send`": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  "`cancel_task` | `task.cancel`": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  "`agent_task_list` | `task.list`": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  "`approve_plan` | `approval.request`, of the kind `plan_approval`": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  "`update_plan_step` | `plan.step`": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  "`ask_user_question` | `approval.request`, of the kind `user_question`": {
    unobservable:
      "A tool under another name can't be told from a tool of the agent's own. Through the loopback model, the rules for requests hold only with these names.",
  },
  // scripts.md: Scripts
  '`{"say": "text", "times": 3}` | adds the text to its output, and streams it if it streams anything.': [
    "output:text",
    "output:deltas",
  ],
  "Without `times`, once.": ["output:text", "output:deltas"],
  '`{"sleep": 50}` | waits that many milliseconds, and can be canceled meanwhile': [
    "cancel:ends-turn",
    "heartbeat:periodic",
  ],
  '`{"hold": true}` | waits until it is canceled': ["cancel:ends-turn"],
  '`{"fail": "message"}` | fails with that message': ["turn:failure-reported"],
  '`{"await_steer": true}` | waits for the next steering message, takes it, and adds its text to the output.': [
    "steer:reaches-turn",
  ],
  '`{"tool": "name", "args": {}, "times": 3, "ms": 50}` | `policy`: makes that many calls at once to a tool of that name, which takes `ms` and does nothing.':
    ["policy:concurrency"],
  "It skips a denied tool and goes on.": ["policy:denial-continues"],
  '`{"use_tokens": 100}` | `policy`: acts as after a model call that used that many output tokens.': [
    "policy:usage-reported",
  ],
  "No other step uses any.": ["policy:usage-reported"],
  '`{"say_persona": true}` | `policy`: adds the policy\'s `persona` to its output, if there is one': ["policy:persona"],
  '`{"spawn": {"agent": "a", "prompt": "p"}}` | `delegate`: sends `task.spawn` with that payload and its `usage`, and adds the `task_id` to its output':
    ["delegate:sent", "delegate:takes-reply"],
  '`{"await_tasks": true}` | `delegate`: sends `task.wait` with `{}`, and adds each outcome\'s `output` to its output':
    ["delegate:sent", "delegate:takes-reply"],
  '`{"ask": {"kind": "iteration_checkpoint"}}` | `approve`: sends `approval.request` with that payload, and adds the decision\'s `action` to its output':
    ["approve:sent", "approve:takes-reply"],
  "When a step's request is refused, the turn adds the error's `code` to its output, and goes on.": [
    "delegate:refusal-continues",
    "approve:refusal-continues",
  ],
  "A turn that gets to the end of its steps succeeds.": ["turn:one-result", "output:text"],
  // delegation.md: meter
  "A worker that lists `meter` tells the host of each model call.": ["meter:reported"],
  "`usage.report` | `usage`, all that the turn has used so far | `{}`.": ["meter:reported", "meter:budget"],
  "A metered turn sends a report after each model call, and starts no other until it has the reply.": [
    "meter:reported",
    "meter:waits",
  ],
  "It is past its budget if that reply's `token_budget` is below what it reported, or if it is above the ceiling.": [
    "meter:budget",
  ],
  "While it is above its last budget and has no reply, it starts no tool call or request, and doesn't end as `succeeded`.":
    ["meter:waits"],
  "`value` | Any JSON of up to 1 MiB that a turn which succeeded hands back beside its text": ["output:value"],

  "A request has it too.": ["delegate:in-turn", "approve:in-turn"],
  "A worker should refuse a start whose `policy` it can't read, as `invalid_payload`, since running it could break a limit.":
    { unobservable: "No host sends such a start, so the kit doesn't either." },
  "After a refused save no later one can be stored, so the worker should fail the turn with the refusal's code.": {
    unobservable: "The kit refuses no save.",
  },
  "A worker should escape text that only looks like a mask before it saves it, for example as `[secret::`, or any web page could get the secret by writing its mask.":
    { unobservable: "What a step holds is up to the worker." },
  "With `times` of 0, a step does nothing.": { unobservable: "The kit sends no such step." },

  // data.md and resume.md
  "So `step.list` gives `[secret:NAME]`, and the worker puts the value back.": {
    unobservable: "What a step holds is up to the worker, so the kit can't tell where a secret is used.",
  },
  "`answer` | The end of the text, if the worker can tell its final answer from what it said on the way.": {
    unobservable: "Only a worker knows which of its text is the answer.",
  },
  "It is cut as `output` is.": { unobservable: "Only a worker knows which of its text is the answer." },
  "A worker that lists `typed` gives the schema to the turn, and sends the turn's data as the `value` of its result.": [
    "typed:value",
  ],
  "It is any text, so never use it as a path.": { unobservable: "The kit doesn't watch a worker's files." },
  "A worker that lists `attachments` gives the turn each one, whole and in order.": ["attachments:whole"],
  "A turn that can't use one fails, and doesn't go on with the text alone.": {
    unobservable: "The kit can't know which files a worker is unable to use.",
  },
  "A worker that lists the capability `resume` can take up a turn that another worker began.": [
    "resume:taken-up",
    "resume:goes-on",
  ],
  "The worker adds to that list as it works, and the next worker reads the list and skips what is done.": [
    "resume:saves-steps",
    "resume:goes-on",
  ],
  "Any other turn runs as the core says, and sends none of this page's messages.": ["resume:saves-steps"],
  "Derive idempotency keys from it.": { unobservable: "A key goes to the worker's own services." },
  "The worker counts on from there.": ["resume:usage-goes-on"],
  "A start with `resume` is a duplicate only if this process has had it.": ["resume:taken-up"],
  "What `dedupe` remembers of earlier processes doesn't count.": ["resume:taken-up"],
  "A resumed turn has its first start's command id, prompt and attachments, and gets a new `turn_id`.": [
    "resume:taken-up",
  ],
  "It changes no counter, and is never refused for `max_turns`.": ["resume:not-counted", "resume:taken-up"],
  "`step.save` | `index`, `value` (any JSON), `provisional?`, `usage?` (all that the turn has used so far) | `{}`, once the step is on the host's disk":
    ["resume:saves-steps"],
  "`step.list` | `from` (an index) | `steps`: the values from that index on, in order.": ["resume:goes-on"],
  "It has as many as fit in a line, so ask again until you have all.": ["resume:goes-on"],
  "A turn numbers its steps from 0 without a gap, and a resumed turn goes on from `steps`.": ["resume:saves-steps"],
  "A turn acts on a step's outcome only after the save is answered.": ["resume:waits-for-save"],
  "A resumed turn doesn't do the work of a stored step again.": ["resume:goes-on"],
  "A value has at most 8 MiB as JSON.": { unobservable: "What a step holds is up to the worker." },
  "A worker that finds steps which don't match its code fails the turn, by convention with the code `step_mismatch`.": {
    unobservable: "The kit can't change a worker's code, or know the form of its steps.",
  },
  "The text of a resumable turn is what its workers stream, so they send all of it as `message.delta`.": [
    "resume:goes-on",
  ],
  "A resumed turn doesn't send again the text that it sent before its last stored `step.save`.": ["resume:goes-on"],
  "It sends all later text again.": ["resume:goes-on"],
  "The `output` and `summary` of a resumed turn's result cover only what that worker sent, and the host puts the whole together.":
    ["resume:goes-on"],
  "So give each request a `message_id` that the next worker will choose too, such as `resume.id` and a number.": [
    "resume:same-requests",
  ],
  "Save the reply as a step, after its `request.ack` if it needs one.": {
    unobservable: "What a step holds is up to the worker.",
  },
  "Send a steer's `step.save` before its `turn.steered`, without waiting for the reply, and send `turn.steered` again for each stored steer when the turn resumes.":
    ["resume:steers-kept"],
  "`turn.waiting` | `request_ids` | The turn has nothing to do until one of these open requests is answered, and has no work under way.":
    { unobservable: "The kit can't see whether a worker has work under way." },
  '`{"step": "text"}` | `resume`: does work that adds the text to its output, and saves that work as one step': [
    "resume:saves-steps",
  ],
  '`{"return_schema": true}` | `typed`: makes the start\'s `output_schema` its `value`, if there is one': [
    "typed:value",
  ],
  '`{"say_attachments": true}` | `attachments`: adds a line for each attachment to its output: its `name`, its `media_type` and its bytes in lower-case hexadecimal, with a space between them':
    ["attachments:whole"],
  // calls.md
  "`turn.started` | `nested_turn: true`, `call_id?`, `model?`, `provider?` | A request to a model begins.": [
    "envelope:payload",
  ],
  "`model.finished` | `call_id?`, `usage?`, `error_code?` (string) | Progress: that request has ended.": [
    "envelope:payload",
  ],
  "`turn.retrying` | `message`, `delay_ms` | Progress: the turn waits that long before it tries again.": [
    "envelope:payload",
  ],
  "Any `usage` may also have `cached_tokens`, the part of its input that was read from a cache, and `reasoning_tokens`, the part of its output that was reasoning.":
    ["envelope:payload"],
  "The `usage` of a result, a step or a request is the turn's total, and includes the tokens of every `model.finished` before it.":
    { unobservable: "The kit doesn't add up the tokens of single calls." },
  "It ignores a string that is not in that form.": {
    unobservable: "The kit sends no trace context, and sees no spans.",
  },
};
