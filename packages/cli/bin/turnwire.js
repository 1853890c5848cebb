#!/usr/bin/env node
// The kit starts a reference subject hundreds of times in a check, so those don't wait for the argument parser.
const [command, subject, ...rest] = process.argv.slice(2);
const isReference = command === "reference" && (subject === "worker" || subject === "host") && rest.length === 0;
await import(isReference ? `../dist/reference-${subject}.js` : "../dist/bundle/main.js");
