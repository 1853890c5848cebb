// Usage: npm run tarballs [-- FOLDER]
import { resolve } from "node:path";
import { pack } from "./pack.js";

const folder = resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? "turnwire-packages");
console.log([...pack(folder).values()].join("\n"));
