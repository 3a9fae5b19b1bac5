name: pool
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # `compare --against` needs the base revision
      - name: Build poolbench
        env:
          URL: ${{ vars.POOLBENCH_GIT_URL }} # a repository variable: where you get poolbench
        run: |
          git clone --depth 1 "${URL:?set the variable POOLBENCH_GIT_URL}" "$RUNNER_TEMP/poolbench"
          "$RUNNER_TEMP/poolbench/scripts/build"
          echo "$RUNNER_TEMP/poolbench/build" >> "$GITHUB_PATH"
      - name: Verify the pool
        run: poolbench verify --source adapter.c --source my_pool/my_pool.c --out report
      - name: Fail if it got slower
        run: >-
          poolbench compare --against "origin/$GITHUB_BASE_REF"
          --source adapter.c --source my_pool/my_pool.c --out report
      - name: Draw the report
        if: ${{ !cancelled() }}
        run: poolbench report report
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: poolbench-report
          path: report
