# A night of a mission, for that mission's repository to call: see docs/overnight.md.
name: Night

on:
  workflow_call:
    inputs:
      base:
        description: The commit or tag whose findings are not new. By default that of the last green night on this branch.
        type: string
        default: ""
      shards:
        description: The number of machines.
        type: number
        default: 4
      seeds:
        description: Simulated matches, over all shards.
        type: number
        default: 400
      arguments:
        description: More arguments for wasp-replay night, such as --map takistan, separated by spaces.
        type: string
        default: ""

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      shards: ${{ steps.plan.outputs.shards }}
      base: ${{ steps.plan.outputs.base }}
    steps:
      # The program is built from the commit that this file was called at.
      - uses: actions/checkout@v6
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && cargo +1.95 build --release --locked
      - run: mkdir tools && cp target/release/wasp-replay .ci/mission-night tools
      - uses: actions/upload-artifact@v7
        with:
          name: wasp-replay
          path: tools
          overwrite: true
      - id: plan
        env:
          GH_TOKEN: ${{ github.token }}
          BASE: ${{ inputs.base }}
          SHARDS: ${{ inputs.shards }}
        run: bash .ci/mission-night plan

  shard:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 355
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v8
        with:
          name: wasp-replay
          path: ${{ runner.temp }}/tools
      - run: chmod +x "$RUNNER_TEMP/tools/wasp-replay" && echo "$RUNNER_TEMP/tools" >>"$GITHUB_PATH"
      # It ends before the job does, so that what it has found is still uploaded.
      - timeout-minutes: 340
        env:
          BASE: ${{ needs.plan.outputs.base }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ inputs.shards }}
          SEEDS: ${{ inputs.seeds }}
          ARGUMENTS: ${{ inputs.arguments }}
        run: bash "$RUNNER_TEMP/tools/mission-night" shard
      # A finding's command plays its match again, so the logs stay behind.
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: night-shard-${{ matrix.shard }}
          path: |
            night
            !night/**/*.rpt
          overwrite: true

  summary:
    needs: [plan, shard]
    if: ${{ always() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # For the baseline.
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: wasp-replay
          path: ${{ runner.temp }}/tools
      - run: chmod +x "$RUNNER_TEMP/tools/wasp-replay" && echo "$RUNNER_TEMP/tools" >>"$GITHUB_PATH"
      - uses: actions/download-artifact@v8
        with:
          pattern: night-shard-*
          merge-multiple: true
          path: night
      - run: bash "$RUNNER_TEMP/tools/mission-night" summary
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: night
          path: night
          overwrite: true
