// The floor of a worker's start: what Node itself loads for an ES module that reads and writes its pipes.
process.stdin.resume();
process.stdout.write('{"version":1,"type":"agent.ready"}\n');
