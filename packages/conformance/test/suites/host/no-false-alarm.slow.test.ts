import { describe, expect, test } from "vitest";
import { checkHost, formatReport } from "../../../src/index.js";
import { ODD_HOSTS, testHost } from "../../hosts/index.js";
import { withVerdict } from "../../support.js";

describe.concurrent("no false alarm", () => {
  test.each([
    ["flags", "inbox"],
    ["hasty", "stdio"],
  ])("the odd host %s passes in strict mode on %s", async (name, transport) => {
    const report = await checkHost({ ...testHost(ODD_HOSTS[name]), transport, seed: 1, runs: 6, strict: true });
    expect([report.verdict, withVerdict(report, "unknown")], formatReport(report)).toEqual(["pass", []]);
  });

  test("a host may settle its trees in other ways than ours", async () => {
    const report = await checkHost({
      ...testHost(ODD_HOSTS.thrifty),
      only: ["tree:*"],
      transport: "stdio",
      seed: 1,
      runs: 4,
    });
    expect([report.verdict, withVerdict(report, "unknown")], formatReport(report)).toEqual(["pass", []]);
  });
});
