# A tag such as v0.1.0 builds the binaries and drafts a release of them. A manual run only builds.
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
    timeout-minutes: 60
    env:
      NAME: rensaku-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - if: runner.os == 'Linux'
        run: bash scripts/prepare
      - run: cargo install --locked --path . --root dist
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: test "$(dist/bin/rensaku --version)" = "rensaku ${GITHUB_REF_NAME#v}"
      - name: Play in an empty folder
        run: cd "$(mktemp -d)" && "$GITHUB_WORKSPACE/dist/bin/rensaku" demo --headless --pairs 10 --log demo.jsonl
      - name: Pack
        run: |
          mkdir -p "$NAME/completions" archives
          cp -R dist/bin/* README*.md CHANGELOG.md LICENSE docs "$NAME"
          dist/bin/rensaku man "$NAME/man"
          for script in bash:rensaku.bash zsh:_rensaku fish:rensaku.fish powershell:rensaku.ps1; do
            dist/bin/rensaku completions "${script%:*}" > "$NAME/completions/${script#*:}"
          done
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$NAME.zip" "$NAME"
          else
            tar czf "archives/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: archives/*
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
