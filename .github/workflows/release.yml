# A tag such as v0.1.0 builds the archives and installers, and drafts a release of them. A manual run only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: windows-2022, target: x86_64-pc-windows-msvc }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - if: runner.os == 'Linux'
        run: bash scripts/prepare
      - run: cargo install --locked cargo-dist --version 0.34.0
      - run: scripts/package ${{ matrix.target }} "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: test "$(target/${{ matrix.target }}/dist/rensaku --version)" = "rensaku ${GITHUB_REF_NAME#v}"
      - name: Play in an empty folder
        run: cd "$(mktemp -d)" && "$GITHUB_WORKSPACE/target/${{ matrix.target }}/dist/rensaku" demo --headless --pairs 10
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            target/distrib/*.tar.gz
            target/distrib/*.zip
            target/distrib/*.msi
            target/distrib/*-installer.*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum rensaku-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes rensaku-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
