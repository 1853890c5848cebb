packages:
  - packages/*
  - bench
  - mutation

# Their binaries come in packages of their own, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract

# npm reads the root's package.json when it installs from a git URL, and refuses `workspace:`.
packageExtensions:
  turnwire-monorepo:
    dependencies:
      "@turnwire/conformance": workspace:*
      "@turnwire/protocol": workspace:*
      "@turnwire/runtime": workspace:*
      turnwire: workspace:*
