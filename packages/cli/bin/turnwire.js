#!/usr/bin/env node
// The kit starts the reference worker hundreds of times in a check, so it doesn't wait for the argument parser.
const isReferenceWorker = process.argv.length === 4 && process.argv[2] === "reference" && process.argv[3] === "worker";
await import(isReferenceWorker ? "../dist/reference-worker.js" : "../dist/main.js");
