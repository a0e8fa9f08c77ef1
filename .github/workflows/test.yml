name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: test-${{ hashFiles('Cargo.lock') }}
      - run: .ci/run
        env:
          # The runner has it already, and Ubuntu's own Chromium is a snap.
          CHROMIUM: google-chrome

  # The live tests need an X server, so they run only above.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      CHROMIUM: ${{ startsWith(matrix.os, 'windows') && 'C:/Program Files/Google/Chrome/Application/chrome.exe' || '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: ${{ runner.os == 'Windows' && 'choco install --yes ffmpeg' || 'brew install ffmpeg' }}
      - run: cargo test --locked --no-fail-fast
      - name: Play through the real screen and keyboard
        if: runner.os == 'Windows'
        run: cargo run --locked -- demo --preset fast --pairs 30 --json | tail -n 1 | jq --exit-status '.pairs == 30 and .misdrops == 0'
