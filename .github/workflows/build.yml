# Tests and packages on Linux, macOS and Windows. A tag vX.Y.Z also drafts a release.
name: Build

on:
  push:
    branches: ["**"]
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.ref_type != 'tag' }}

defaults:
  run:
    shell: bash

jobs:
  test-linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      - name: Allow the user namespaces that bubblewrap and Chrome need
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Use the image's conda, and its Chrome, since Ubuntu's Chromium is a snap
        run: |
          "$CONDA/condabin/conda" --version
          echo "$CONDA/condabin" >> "$GITHUB_PATH"
          google-chrome --version
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      - run: go run ./build test

  package:
    strategy:
      fail-fast: false
      matrix:
        # The window runs only where glibc is as new as the one it was linked with, hence the container.
        include:
          - { system: linux, processor: amd64, runner: ubuntu-24.04, container: "ubuntu:22.04" }
          - { system: linux, processor: arm64, runner: ubuntu-24.04-arm, container: "ubuntu:22.04" }
          - { system: darwin, processor: arm64, runner: macos-15 }
          - { system: darwin, processor: amd64, runner: macos-15-intel }
          - { system: windows, processor: amd64, runner: windows-2025 }
    name: package (${{ matrix.system }}-${{ matrix.processor }})
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - name: Give the container git
        if: matrix.container
        run: |
          apt-get update -q
          apt-get install -qy --no-install-recommends ca-certificates git
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
        with:
          cache: ${{ github.ref_type != 'tag' }} # a release holds nothing that another run left
      - name: Take the version from the tag
        if: github.ref_type == 'tag'
        run: echo "OSAGENT_VERSION=${GITHUB_REF_NAME#v}" >> "$GITHUB_ENV"
      - run: go run ./build package ${{ matrix.system }}
        env:
          OSAGENT_RELEASES: ${{ github.server_url }}/${{ github.repository }}/releases/latest/download
          OSAGENT_SIGNING_KEY: ${{ github.ref_type == 'tag' && secrets.OSAGENT_SIGNING_KEY || '' }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}-${{ matrix.processor }}
          path: build/dist/
          if-no-files-found: error
          retention-days: 7

  release:
    if: github.ref_type == 'tag'
    needs: [test-linux, test, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
        with:
          cache: "false"
      - uses: actions/download-artifact@v8
        with:
          path: ${{ runner.temp }}/packages
      - name: Gather the packages, one system at a time, since each has the install scripts
        run: |
          mkdir -p build/dist
          for system in "$RUNNER_TEMP"/packages/*/; do cp "$system"* build/dist/; done
      - run: |
          go run ./build checksums
          test -e build/dist/SHA256SUMS.sig || echo "::warning::This release is not signed, so copies of a signed one will refuse it. Set the secret OSAGENT_SIGNING_KEY."
        env:
          OSAGENT_SIGNING_KEY: ${{ secrets.OSAGENT_SIGNING_KEY }}
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes --title "OSagent ${GITHUB_REF_NAME#v}" build/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
