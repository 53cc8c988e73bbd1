name: Toolchain
description: Installs Go and Node, which are all that `go run ./build` needs to begin.
inputs:
  cache:
    description: Whether to use what earlier runs downloaded and compiled.
    default: "true"
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
        cache: ${{ inputs.cache }}
    - uses: actions/setup-node@v6
      with:
        node-version: 24
        package-manager-cache: false
