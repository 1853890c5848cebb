packages:
  - packages/*

# esbuild's binary comes in a package of its own, so its install script has nothing to do.
ignoredBuiltDependencies:
  - esbuild

# npm reads the root's package.json when it installs from a git URL, and refuses `workspace:`.
packageExtensions:
  turnwire-monorepo:
    dependencies:
      "@turnwire/conformance": workspace:*
      "@turnwire/protocol": workspace:*
      "@turnwire/runtime": workspace:*
      turnwire: workspace:*
