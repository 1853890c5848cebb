// A host with nothing else to do, which a test kills.
import { openHost } from "@turnwire/runtime";

const host = await openHost(JSON.parse(process.argv[2] ?? "{}"));
process.on("SIGTERM", () => host.close());
process.stdout.write("open\n");
