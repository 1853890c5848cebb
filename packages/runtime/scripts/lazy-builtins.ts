// Importing one of Node's modules loads all that any of its exports needs, which takes a fifth of a worker's start.
import { createRequire } from "node:module";
import type { Plugin } from "esbuild";

/** The SDK takes only plain functions from these modules. The build fails if it asks for a class or a constant. */
const LAZY = /^node:(buffer|child_process|crypto|events|fs|net|path|querystring|timers\/promises|url|vm)$/;

const LOADER = `
  import { createRequire } from "node:module";
  let load;
  export function lazily(path, name) {
    let real;
    return (...args) => (real ??= (load ??= createRequire(process.execPath))(path)[name])(...args);
  }`;

/** Replaces each function of those modules by one that loads its module when it is first called. */
export const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup(plugin) {
    const namespace = "lazy-builtin";
    plugin.onResolve({ filter: LAZY }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace } : undefined,
    );
    plugin.onResolve({ filter: /^loader$/, namespace }, ({ path }) => ({ path, namespace }));
    plugin.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: path === "loader" ? LOADER : standIn(path) }));
  },
};

function standIn(path: string): string {
  const module = createRequire(import.meta.url)(path);
  const names = Object.keys(module).filter((name) => /^[a-z]/.test(name) && typeof module[name] === "function");
  const exported = names.map((name) => `export const ${name} = /* @__PURE__ */ lazily("${path}", "${name}");`);
  return ['import { lazily } from "loader";', ...exported].join("\n");
}
