#!/usr/bin/env node
// These don't wait for the argument parser: the kit starts a reference subject hundreds of times in a check, and the
// build has rendered the first page of help, for 80 columns.
const [command, subject, ...rest] = process.argv.slice(2);
const isReference = command === "reference" && (subject === "worker" || subject === "host") && rest.length === 0;
const isHelp = command === "--help" && subject === undefined && (process.stdout.columns ?? 80) >= 80;
const entry = isReference ? `reference/${subject}` : isHelp ? "bundle/help" : "bundle/main";
const loaded = await import(`../dist/${entry}.js`);
if (entry === "reference/host") await loaded.drive();
