import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { MARKER_VARIABLE, ProcessTree } from "../../src/process/process-tree.js";

function isInGroupZero(pid) {
  try {
    return /^.*\) \S \d+ 0 /s.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return false;
  }
}

/** Linux shows 0 for the kernel's threads, and for a group whose leader is outside the container. */
const inGroupZero = process.platform === "linux" ? readdirSync("/proc").map(Number).filter(isInGroupZero) : [];

test.skipIf(inGroupZero.length === 0)("a tree whose command never started claims nobody's process", () => {
  const tree = new ProcessTree("no process has this marker");
  expect(inGroupZero.filter((pid) => tree.has(pid))).toEqual([]);
});

test.runIf(process.platform === "linux")("a process whose main thread has ended is still a member", async () => {
  const program = `
import ctypes, sys, threading, time
def report():
    while open("/proc/self/stat").read().rpartition(")")[2].split()[0] != "Z":
        time.sleep(0.01)
    print("ended", flush=True)
    sys.stdin.read()
threading.Thread(target=report).start()
ctypes.CDLL(None).pthread_exit(None)`;
  const tree = new ProcessTree(`threads-${process.pid}`);
  const child = spawn("python3", ["-c", program], { env: { ...process.env, [MARKER_VARIABLE]: tree.marker } });
  onTestFinished(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  expect(tree.members()).toEqual([child.pid]);
});
