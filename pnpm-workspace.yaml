packages:
  - packages/*

# esbuild's binary comes in a package of its own, so its install script has nothing to do.
ignoredBuiltDependencies:
  - esbuild
