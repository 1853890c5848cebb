import type { Table } from "./sentences.js";

const NO_APPROVALS = "The driver protocol has no feature for approvals, and no request that decides one.";

/** What the specification demands of a host. */
export const HOSTS: Table = {
  // README.md: Framing
  "Each message is one JSON object, in UTF-8, followed by LF.": ["delivery:well-formed"],
  "Split the input at the byte LF and nowhere else.": ["reader:split-output"],
  "U+2028 and U+2029 are ordinary text.": ["reader:split-output"],
  "A read may end anywhere, even inside a character, and may hold several lines.": ["reader:split-output"],
  "Accept CRLF, a BOM at the start of the stream, blank lines, and a last line that has no LF.": [
    "reader:split-output",
    "reader:bom",
    "reader:survives-garbage",
    "reader:last-line",
  ],
  "A line may have 16 MiB (16,777,216 bytes, not counting a BOM or its line end), and may nest 256 objects and arrays, the envelope included.":
    ["reader:large-line"],
  "Drop a line that passes either limit, without holding the rest of it in memory, report it once, and go on after the next LF.":
    ["reader:large-line", "reader:drops-bad-line"],
  "A writer keeps under both limits, whatever its launch allows: it sends a long text as several deltas, and cuts an output further if it must.":
    ["delivery:well-formed", "delivery:oversized-prompt"],
  "A line that is no message ends nobody.": ["reader:survives-garbage"],
  "That covers invalid UTF-8, invalid JSON, a value that is no object, and an object without a string `type`.": [
    "reader:survives-garbage",
    "reader:drops-bad-line",
  ],
  "A host notes it as a diagnostic.": { unobservable: "A host's diagnostics don't show through the driver." },
  "Standard error is free text, and the host always reads it.": ["reader:drains-stderr"],
  // README.md: The envelope
  "`version` | `1`": ["delivery:well-formed"],
  "`type` | The command or event": ["delivery:well-formed"],
  "`message_id` | New for each message.": ["delivery:envelope-ids", "delivery:same-id"],
  "A sender repeats one only when it sends the same message again.": ["delivery:envelope-ids", "delivery:same-id"],
  "`agent_id` | From the launch": ["delivery:envelope-ids"],
  "`timestamp` | RFC 3339.": ["delivery:well-formed"],
  "`payload` | An object": ["delivery:well-formed"],
  "`turn_id` | Only on a message that belongs to a turn.": ["delivery:well-formed"],
  "A writer sends the first six fields, and leaves out an optional field in place of sending `null`.": [
    "delivery:well-formed",
  ],
  "An integer is any JSON number without a fractional part, so `1.0` is one.": ["reader:bare-envelope"],
  "A reader needs only `version` and `type`, and takes a missing or null payload for `{}`.": ["reader:bare-envelope"],
  "It ignores fields and event types that it doesn't know, whenever they come, and keeps them if it stores or forwards the message.":
    ["reader:unknown-event"],
  // README.md: Events
  "It shows life, not progress.": ["liveness:heartbeat-is-not-progress"],
  "This is progress, and acknowledges nothing.": ["delivery:nested-ignored", "liveness:no-early-timeout"],
  // README.md: Admitting a turn
  "A host never sends such a start.": ["delivery:well-formed"],
  "`settled` lists command ids whose outcome the host has stored, and which it will never send again.": [
    "delivery:settled-is-final",
  ],
  "Hosts therefore know a turn by its command id.": [
    "delivery:ack-matches",
    "reader:foreign-id",
    "reader:misplaced-event",
  ],
  // README.md: The budget
  "A reader that meets anything else treats the counter as absent, and keeps the value that it had.": [
    "reader:bad-counter",
  ],
  // README.md: Stopping
  "After a grace period of 10 s, the host kills its whole process group.": [
    "stop:grace",
    "stop:escalates",
    "stop:no-orphans",
  ],
  "`targeted` | Someone stopped this agent.": ["stop:origin"],
  "`session` | The host's session that owns it ended.": ["stop:origin"],
  "Agents of other sessions live on.": ["stop:session-scoped"],
  "`deadline` | Its lifetime ran out.": ["stop:origin"],
  "`process` | The host itself is exiting.": ["stop:origin"],
  // README.md: Launch
  "The host sets the environment variable `TURNWIRE_LAUNCH` to a JSON object.": ["delivery:well-formed"],
  "`transport` | `stdio` | `stdio` or `inbox`": ["delivery:well-formed"],
  "`state_dir` | none | A directory of this agent's own, which survives a restart": ["delivery:launch-values"],
  "A process is also started there.": { unobservable: "The driver protocol has no way to ask a host for a workspace." },
  "`lifetime_turns`, `current_run_turns` | 0 | The counters to start from": [
    "delivery:launch-values",
    "delivery:restarts-worker",
    "recovery:counters-survive",
  ],
  "`epoch` | none | Rises with each launch of this agent": ["delivery:launch-values"],
  "For a worker that would rather have flags or variables of its own, the host replaces `{agent_id}`, `{inbox}`, `{max_turns}` and the other field names in its arguments and environment.":
    ["delivery:placeholders"],
  "No shell is involved.": ["delivery:no-shell"],
  // README.md: Transports
  "The host keeps that path under 100 bytes, in a directory that only its user can enter.": ["delivery:launch-values"],
  // README.md: What a host owes
  "It stores a follow-up before it sends it or calls it accepted.": ["recovery:queue-survives"],
  "If it can't store it, it refuses it and changes nothing.": {
    unobservable:
      "The driver protocol has no way to make a host's store fail. delivery:once checks that a refused follow-up never runs.",
  },
  "It sends follow-ups in order, one at a time, and only to an idle worker.": [
    "delivery:in-order",
    "delivery:only-when-idle",
  ],
  "It restarts a worker that crashed or was evicted to do so.": ["delivery:restarts-worker"],
  "A follow-up from a person has `new_run`.": ["delivery:new-run"],
  "Only a `turn.started` that is not nested and has the command id acknowledges a start.": ["delivery:ack-matches"],
  "One without an id, from an older worker, counts only if the same process sent it after the write, no launch task is outstanding, and it is not replayed history.":
    ["delivery:ack-matches"],
  "A refusal counts only if it has the command id.": ["delivery:ack-matches"],
  "When it can't know whether a start arrived, it sends the same id again; after a partial write, on a new connection.":
    ["delivery:same-id"],
  "A core worker doesn't answer a duplicate, so the wait is bounded, and then the turn fails as `delivery_unknown`.": [
    "delivery:ack-bounded",
  ],
  "After a refusal as `busy`, it sends the same id again at the next `agent.idle`.": ["delivery:same-id"],
  "It also bounds the wait for an `agent.idle`, and for `agent.ready`.": [
    "liveness:idle-bounded",
    "liveness:never-ready",
  ],
  "A shutdown may be sent before `agent.ready`, and the grace then starts at once.": ["stop:grace", "stop:no-orphans"],
  "A cancel may be asked of it before it has read the acknowledgement, and it then still cancels that turn.": [
    "stop:cancel-reaches",
  ],
  "A start that a stop has overtaken is not sent again.": ["stop:stays-stopped"],
  "It takes an event of another `version` for a line that is no message.": ["reader:other-version"],
  "It stores a `targeted` or `session` stop before it acts on it, and cancels the queued follow-ups.": [
    "stop:stays-stopped",
  ],
  "Only a later prompt starts that agent again.": ["stop:stays-stopped"],
  "It never shows an agent as running whose worker has gone.": ["liveness:worker-lost"],
  "It reads a worker's output to the end before it decides how the worker ended, but only for a bounded time after the exit, because a grandchild may hold the pipe.":
    ["reader:last-line", "liveness:worker-lost"],
  // README.md: Capabilities
  "A host uses only what is listed, and refuses to run a worker that lacks a capability that it needs.": [
    "delivery:only-listed",
    "tree:fails-closed",
  ],
  // capabilities.md: Capabilities
  "A host sends a capability's commands only to a worker that lists it.": ["delivery:only-listed"],
  // capabilities.md: dedupe
  "A host that may have missed a result, because it was killed, may repeat even a start that was acknowledged, to be told that result.":
    ["delivery:once"],
  "It does so only with a worker that lists `dedupe`.": ["delivery:once"],
  "The counters of a launch are the host's.": ["delivery:restarts-worker", "recovery:counters-survive"],
  "A host that learns from `turn.duplicate` of a turn that it never saw acknowledged counts that turn itself, and launches the worker again to hand it the right counters.":
    ["delivery:duplicate-counted"],
  // capabilities.md: replay
  "A host sends this only after it has stored them.": {
    unobservable: "What a host has stored of a worker's events doesn't show through the driver.",
  },
  "A host drops those that it already has.": ["recovery:replay"],
  "A command may cross the worker's exit, so a host reads the connection to its end even after a write to it has failed.":
    ["recovery:replay"],
  // delegation.md: policy
  "A host takes a turn without `usage` to have spent all that it was allowed.": ["tree:budget-conserved"],
  "A host that has a policy for an agent never gives its prompt to a worker that doesn't list `policy`.": [
    "tree:fails-closed",
  ],
  // delegation.md: Requests
  "Each request gets one reply, unless its turn ends first.": ["tree:reply-once"],
  "A refused request has changed nothing.": [
    "tree:roster",
    "tree:depth",
    "tree:width",
    "tree:size",
    "tree:own-descendants-only",
  ],
  "Its `message` says what to do instead, in words that a model can act on.": {
    unobservable: "Whether a model can act on a message is a matter of judgement.",
  },
  "A request that is sent again during its turn takes effect once.": ["tree:reply-once"],
  "If the host had answered it, it answers it again.": ["tree:reply-once"],
  // delegation.md: delegate
  "Its `task_id` is that agent's id.": ["tree:own-descendants-only"],
  "`turn.start` has `delegates`, the roster: a `{name, description?, allow_persona?}` for each kind of agent that this one may spawn.":
    ["tree:roster"],
  "Without it there are none.": ["tree:roster"],
  "`task.spawn` | `agent`, `prompt`, `usage?`, `persona?`, `denied_tools?`, `token_budget?`, `workspace?`, `base?`, `step_id?`, `scope?`, `output_schema?` | `task_id`, `token_budget?` (the child's)":
    ["tree:roster"],
  "`task.send` | `task_id`, `text`, `usage?` | `{}`, once the message is stored.": ["tree:message-once"],
  "It reaches the task once, as a steer or else as a follow-up.": ["tree:message-once"],
  "`task.wait` | `task_ids?`, `any?`, `timeout_ms?`, `again?` | `outcomes`, `pending`, `delivered`": [
    "tree:wait-options",
    "tree:outcome-once",
  ],
  "`task.cancel` | `task_id`, `reason?` | `{}`, once the cancel is stored": ["tree:cancel-cascades"],
  "`task.list` | | `tasks`: a `{task_id, parent_id, agent, status, step_id?}` for each descendant": [
    "tree:own-descendants-only",
  ],
  "Under a budget, `task.spawn` has `usage`, all that the turn has used so far, and its reply has the budget that remains to the turn.":
    ["tree:budget-conserved"],
  "`task.wait` is answered when all its tasks have ended, or with `any` when there is one outcome, or after `timeout_ms`.":
    ["tree:wait-options", "tree:outcome-once"],
  "Without `task_ids` it means the agent's own tasks that are live or whose outcome it has not had.": [
    "tree:wait-options",
    "tree:outcome-once",
  ],
  "`pending` lists those that have not ended or didn't fit in the reply.": ["tree:wait-options", "tree:outcome-once"],
  "`delivered` lists those that were handed over before, which `again` repeats.": [
    "tree:wait-options",
    "tree:outcome-once",
  ],
  // delegation.md: Outcomes
  "A task ends when it has no open turn and no live task of its own, and no notice is due to it.": [
    "tree:outcome-once",
  ],
  "Its outcome is `{task_id, agent, status, output, truncated?, value?, partial?, error?, cause?, origin?, patch?, kept_files?}`.":
    ["tree:outcome-once"],
  "The host keeps it until the parent acknowledges it, in one of three ways:": ["tree:outcome-once"],
  "waits for the task | the reply's `outcomes` | the event `request.ack {request_id}`, before the turn uses them": [
    "tree:outcome-once",
  ],
  "is running, and lists `steer` | a notice: a `turn.steer` whose `text` tells of its `outcomes` | `turn.steered`": [
    "tree:outcome-once",
  ],
  "is idle | a notice as a follow-up: a `turn.start` whose `prompt` tells of its `outcomes` | `turn.started`": [
    "tree:outcome-once",
  ],
  "An outcome that is not acknowledged when the turn ends is handed over again.": ["tree:outcome-once"],
  "One that is acknowledged never is.": ["tree:outcome-once"],
  // delegation.md: What a host owes a tree
  "Denies only grow.": ["tree:deny-inherited"],
  "Each turn of a child is denied all that its ancestors pass down, and its own denies.": ["tree:deny-inherited"],
  "That holds after a follow-up and a restart.": ["tree:deny-inherited"],
  "It fails closed.": ["tree:fails-closed"],
  "A child with a policy whose worker doesn't list `policy` is refused, or its task fails before the worker gets the prompt.":
    ["tree:fails-closed"],
  "Tokens are conserved.": ["tree:budget-conserved"],
  "A child gets the smaller of what was asked and half of what its parent has left, and the parent's budget shrinks by that at once.":
    ["tree:budget-conserved"],
  "What the child is known not to have spent returns once.": ["tree:budget-conserved"],
  "A lost worker without `meter` forfeits what it had not accounted for.": ["tree:budget-conserved"],
  "Structure is refused, and a lack of slots is queued.": [
    "tree:roster",
    "tree:depth",
    "tree:width",
    "tree:size",
    "tree:no-deadlock",
  ],
  "Structure is the roster, the scope, and the limits on depth, live children and the size of a tree.": [
    "tree:roster",
    "tree:depth",
    "tree:width",
    "tree:size",
    "tree:no-deadlock",
  ],
  "A parent that waits gives up its slot, and its wait is no stall.": ["tree:no-deadlock", "tree:wait-is-no-stall"],
  "So a tree finishes even with one slot.": ["tree:no-deadlock", "tree:wait-is-no-stall"],
  "A cancel passes down, with the cause `parent`.": ["tree:cancel-cascades"],
  "From the moment of the cancel, no agent below it can spawn.": ["tree:cancel-cascades"],
  "An agent reaches only its own descendants, with `task.send`, `task.wait` and `task.cancel`.": [
    "tree:own-descendants-only",
  ],
  "The outcome of a grandchild still goes to that grandchild's parent; a wait from higher up gets a copy.": [
    "tree:outcome-once",
  ],
  "Under the sibling policy `cancel-siblings`, a task that fails cancels its parent's other tasks.": [
    "tree:sibling-policy",
  ],
  "Under `continue` it doesn't.": ["tree:sibling-policy"],
  "A task with a result that is `failed` has failed, however its worker exits.": ["tree:sibling-policy"],
  // delegation.md: approve
  "A host sends only a decision that fits the request.": {
    unobservable: NO_APPROVALS,
  },
  "A person may also pause a request, of which the worker learns nothing, or abort it, which is a `turn.cancel` with the cause `user`.":
    { unobservable: NO_APPROVALS },
  "A step's `agent_id` is a name from the roster.": {
    unobservable: NO_APPROVALS,
  },
  "A host refuses a plan with any other name, a repeated id, an unknown dependency or a cycle, before anyone is asked.":
    { unobservable: NO_APPROVALS },
  "An approved plan replaces the agent's last one.": {
    unobservable: NO_APPROVALS,
  },
  "A step starts when each of its dependencies is `done` or `skipped`.": {
    unobservable: NO_APPROVALS,
  },
  "A `task.spawn` with a `step_id` gives the step to that task: the host holds the task until then, and moves the step as the task runs and ends.":
    { unobservable: NO_APPROVALS },
  "It refuses the spawn if a dependency is neither done nor with a task, since nothing would ever release it.": {
    unobservable: NO_APPROVALS,
  },
  "If a dependency fails, the held task is canceled.": {
    unobservable: NO_APPROVALS,
  },
  // delegation.md: Refusals
  "`invalid_request` | doesn't fit its schema, or is a spawn under a budget without `usage`": ["tree:refusal-codes"],
  "`capability_missing` | needs a capability that the worker didn't list": ["tree:refusal-codes"],
  "`turn_ended` | came while no turn was running, or its turn is being canceled": ["tree:refusal-codes"],
  "`too_many_requests`, `request_too_large`, `prompt_too_large`, `queue_full` | is past a limit of the host": {
    unobservable: "A host chooses these limits, and the driver protocol has no way to declare them.",
  },
  "`tool_denied` | is the work of a coordinator tool that is denied": ["tree:refusal-codes"],
  "`not_in_roster` | names an agent outside the roster.": ["tree:roster"],
  "The message lists the roster.": ["tree:roster"],
  "`depth_exceeded`, `width_exceeded`, `tree_exceeded` | would make the tree too deep, too wide or too large": [
    "tree:depth",
    "tree:width",
    "tree:size",
  ],
  "`scope_mismatch`, `topic_closed` | names another tenant, project or topic, or is in a topic that was closed": {
    unobservable: "The driver protocol has no way to give an agent a scope.",
  },
  "`budget_exhausted` | has no tokens to give": ["tree:refusal-codes"],
  "`not_your_task` | names a task that is not a descendant, or doesn't exist": ["tree:own-descendants-only"],
  "`task_ended`, `max_turns` | is a message to a task that is being canceled or whose parent has ended, or that has no turn left for it":
    ["tree:refusal-codes"],
  "`invalid_plan` | has a repeated id, an unknown dependency or a cycle": {
    unobservable: NO_APPROVALS,
  },
  "`unknown_step`, `step_blocked`, `step_taken`, `wrong_agent` | names a step that is not in the approved plan, can't start yet, is done or with another task, or was approved for another agent":
    { unobservable: NO_APPROVALS },
  "`approval_timeout` | was not decided within a limit that the host's user set": {
    unobservable: NO_APPROVALS,
  },
  // delegation.md: what an outcome covers, and meter
  "An outcome covers all the task's turns since its last outcome.": ["tree:outcome-once"],
  "It is `failed` if one of them failed, or if a limit kept the task from hearing of its own tasks, and otherwise `canceled` if one was canceled.":
    ["tree:outcome-once"],
  "`output` has their outputs in order, with only white space between them, and each within the output caps.": [
    "tree:outcome-once",
  ],
  "`truncated` says that text is missing from it, and `value` is the last one that a result had.": [
    "tree:outcome-complete",
  ],
  "A `task.send` to a task that has ended continues it, in a new run, and it will have a new outcome.": [
    "tree:message-once",
    "tree:outcome-once",
  ],
  "That takes the place of an outcome that the parent has not had, and covers its turns too.": [
    "tree:outcome-complete",
  ],
  "Under a budget the task gets a new grant, for which the request has `usage`, as a spawn does.": [
    "tree:budget-conserved",
  ],
  "A host charges a metered turn that is lost what it reported, and at most one model call more.": [
    "tree:metered-loss",
  ],
  "Reports don't count towards a limit on requests.": ["tree:metered-loss"],

  // data.md and resume.md
  "The host validates the value.": ["delivery:value-checked"],
  "A turn whose value is missing or doesn't fit never ends as a success, whatever its worker lists.": [
    "delivery:value-checked",
  ],
  "A schema is an object of at most 64 KiB, in draft 2020-12 unless its `$schema` names another.": [
    "delivery:value-checked",
  ],
  "Each `$ref` in it begins with `#`.": ["delivery:value-checked"],
  "A host refuses any other schema before it accepts the prompt.": ["delivery:value-checked"],
  "`task.spawn` may have an `output_schema` too, which binds each turn of that task.": ["delivery:value-checked"],
  "`media_type` | Such as `image/png` or `text/plain`, in lower case and without parameters": ["delivery:attachments"],
  "`data` | The bytes, in base64 with padding": ["delivery:attachments"],
  "A host never gives a prompt that has attachments to a worker that doesn't list `attachments`, with or without them.":
    ["delivery:attachments"],
  "A host stores the attachments with the prompt, and sends them each time that it sends the start.": [
    "delivery:attachments",
  ],
  "They fit in that one line.": ["delivery:well-formed"],
  "The host keeps a list of JSON values for the turn, its steps.": ["recovery:steps-kept"],
  "A host sends that only to a worker that lists `resume`.": ["recovery:resumes"],
  "`id` | The same in each start of this turn, and different for every other turn of any agent.": ["recovery:resumes"],
  "`count` | How many workers have acknowledged this turn before.": ["recovery:resumes"],
  "`steps` | How many steps the host has": ["recovery:steps-kept"],
  "`usage?` | What the turn has used so far.": ["recovery:steps-kept"],
  "A resumed turn has its first start's command id, prompt and attachments, and gets a new `turn_id`.": [
    "recovery:resumes",
  ],
  "Both messages are requests, and don't count towards a limit on requests.": {
    unobservable: "A driver doesn't declare its limit on requests.",
  },
  "`step.save` | `index`, `value` (any JSON), `provisional?`, `usage?` (all that the turn has used so far) | `{}`, once the step is on the host's disk":
    ["recovery:steps-kept"],
  "`step.list` | `from` (an index) | `steps`: the values from that index on, in order.": ["recovery:steps-kept"],
  "A save whose `index` the host already has changes nothing, and is answered like the first.": ["recovery:steps-kept"],
  "A host masks the secrets in a value, as in any event.": { unobservable: "The driver protocol has no secrets." },
  "A save with `provisional: true` doesn't count for this.": ["recovery:text-once"],
  "The host drops the part of that which it already has.": ["recovery:text-once"],
  "Where the new text differs from the old, the new takes its place.": ["recovery:text-once"],
  "The `output` and `summary` of a resumed turn's result cover only what that worker sent, and the host puts the whole together.":
    ["recovery:text-once"],
  "The host keeps a resumable turn's requests and their answers, its tasks and its budget, from one worker to the next.":
    ["recovery:requests-kept"],
  "A request that is sent again then takes effect once, as always.": ["tree:reply-once", "recovery:requests-kept"],
  "Unless the host has canceled that turn or stopped its agent, it takes such a result for a pause, and not for the outcome.":
    ["recovery:resumes"],
  "It resumes the turn after that, after the loss of a worker, and after its own restart.": ["recovery:resumes"],
  "It bounds the resumes of a turn that stores no new step.": { unobservable: "A driver doesn't declare that bound." },
  "The host may then shut the worker down, and resumes the turn when it has an answer.": ["recovery:requests-kept"],
  "The event holds until the host's next reply, or the turn's next request or progress.": ["delivery:not-lost"],
  // calls.md
  "A host that counts tokens counts each once, whether it learns of it from a call, from a total or from both.": {
    unobservable: "The driver has no request for an agent's usage.",
  },
};
