name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    name: Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # Pi needs Node 22.19. Set-up would fetch one with micromamba, which the runner lacks.
      - if: matrix.node == 20
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: matrix.node == 20
        name: Keep that Node for Pi
        run: echo "NODE_FOR_PI=$(command -v node)" >> "$GITHUB_ENV"

      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
          cache-dependency-path: |
            package-lock.json
            test/hosts/pinned/package-lock.json

      # Ubuntu 24.04 denies them to ordinary users. Codex's and Chrome's sandboxes and the tests that mount need them.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - run: .ci/run
