# This has not been run on GitHub. The runners have no GenMC, so its checks are not-run there.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

  full-tier:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: sh ci/install-system.sh && make .venv/installed
      - run: .venv/bin/lockproof check --tier full --shard ${{ matrix.shard }}/4 --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  verdicts:
    if: always() && github.event_name == 'push'
    needs: full-tier
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sh ci/install-system.sh && make .venv/installed
      - run: .venv/bin/lockproof merge shard-*.json --html report --junit junit.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: |
            report
            junit.xml
