/** The coordinator tool that makes each request, or each kind of request for approval. */
export const COORDINATOR_TOOLS: Readonly<Record<string, string>> = {
  "task.spawn": "create_task",
  "task.wait": "wait_for_task",
  "task.send": "continue_task",
  "task.cancel": "cancel_task",
  "task.list": "agent_task_list",
  "plan.step": "update_plan_step",
  plan_approval: "approve_plan",
  user_question: "ask_user_question",
};
