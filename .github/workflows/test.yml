name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: python:3.11-bookworm
      options: --cap-add SYS_ADMIN --cap-add SYS_PTRACE --cap-add NET_ADMIN --init
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/test
