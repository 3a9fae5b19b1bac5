name: ci
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    # Each release of clang-format and clang-tidy judges differently, so the system is pinned.
    container:
      image: debian:12
      # The sanitizers may have to switch off address randomisation, which Docker's filter refuses.
      options: --init --security-opt seccomp=unconfined
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/run
