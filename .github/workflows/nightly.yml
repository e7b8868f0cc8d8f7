name: Nightly fuzzing

on:
  schedule:
    - cron: "17 0 * * *"
  workflow_dispatch:
    inputs:
      seconds:
        description: Seconds for each job
        default: "18000"

permissions:
  contents: read

env:
  SHARDS: 4
  SEED: ${{ github.run_id }}
  # Five hours, which leaves one of the six for building and for minimising the corpus.
  JOB_SECONDS: ${{ inputs.seconds || 18000 }}

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      jobs: ${{ steps.list.outputs.jobs }}
    steps:
      - uses: actions/checkout@v6
      - id: list
        run: echo "jobs=$(.ci/nightly jobs "$SHARDS" | jq -Rnc '[inputs]')" >>"$GITHUB_OUTPUT"

  run:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 355
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.jobs) }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # A cache cannot be overwritten, so each night saves a new one and restores the newest.
      - if: startsWith(matrix.job, 'fuzz-')
        uses: actions/cache@v5
        with:
          path: fuzz/corpus
          key: corpus-${{ matrix.job }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-${{ matrix.job }}-
      - run: .ci/nightly job "$JOB" "$JOB_SECONDS"
        env:
          JOB: ${{ matrix.job }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.job }}
          path: night/jobs/${{ matrix.job }}

  summary:
    needs: run
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: actions/download-artifact@v8
        with:
          path: night/jobs
      - run: .ci/nightly summary "$SHARDS"
      - if: always()
        run: cat night/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: night/findings
