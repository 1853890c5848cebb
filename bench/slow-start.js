// The reference worker, behind as much CPU time as a large agent framework needs to load.
const START_CPU_MS = 2500;

const cpuMs = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};
while (cpuMs() < START_CPU_MS);
process.argv.splice(2, 0, "reference", "worker");
await import("../packages/cli/bin/turnwire.js");
