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
    timeout-minutes: 60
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
