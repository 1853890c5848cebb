import type { Scenario, Step } from "@turnwire/protocol/files";

/** What the host can know of an agent without hearing from the worker. The judge follows the rest, races and all. */
interface HostView {
  started: boolean;
  /**
   * `shutdown` while more lines may still race the exit, `gone` once nothing more can be sent, and `vanished` while a
   * new host may still attach.
   */
  stopping: "no" | "shutdown" | "gone" | "vanished";
}

function isShutdown(step: Step): boolean {
  if (step.do !== "send" || step.type !== "agent.shutdown") return false;
  const { origin = "" } = (step.payload ?? {}) as { origin?: unknown };
  return typeof origin === "string";
}

function isLine(step: Step): boolean {
  return ["start", "resend", "cancel", "steer", "reply", "ack", "send", "garbage"].includes(step.do);
}

/**
 * Makes any list of steps one that a host could perform: it drops a step whose precondition fails, and restarts a
 * worker that has stopped. Generated and shrunk sequences both pass through here.
 */
export function makeLegal(scenario: Scenario): Scenario {
  const steps: Step[] = [];
  let view: HostView = { started: false, stopping: "no" };
  for (const step of scenario.steps) {
    const ends = isShutdown(step) || ["sigterm", "hang-up", "vanish", "disconnect"].includes(step.do);
    // A pause after the host has vanished needs no restart, because a new host may still attach after it.
    if (view.stopping === "vanished" && step.do === "pause") {
      steps.push({ do: "pause" });
      continue;
    }
    const stopped =
      view.stopping === "gone" ||
      (view.stopping === "shutdown" && !isLine(step)) ||
      (view.stopping === "vanished" && step.do !== "attach");
    if ((step.do === "resend" && !view.started) || (stopped && ends)) continue;
    if (stopped || step.do === "restart") {
      steps.push({ do: "restart" });
      view = { ...view, stopping: "no" };
      if (step.do === "restart") continue;
    }
    steps.push(isLine(step) ? step : ({ do: step.do, ...("back" in step && { back: step.back }) } as Step));
    const races = isLine(step) && (step.wait === "nothing" || step.wait === "same-write");
    const stopping = ends || view.stopping === "shutdown";
    const end = step.do === "vanish" ? "vanished" : races ? "shutdown" : "gone";
    view = { started: view.started || step.do === "start", stopping: stopping ? end : "no" };
  }
  return { ...scenario, steps };
}
