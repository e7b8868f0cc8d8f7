name: wasp-replay
description: Show what a pull request changes in a WASP Warfare mission's behaviour, and audit the result.

inputs:
  base:
    description: The commit to compare with.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  map:
    description: The map, or a mission's folder from the repository's root.
    default: chernarus
  diff-arguments:
    description: More arguments for diff, such as --set WFBE_C_NEW_FEATURE=0, parted by spaces.
    default: ""
  fail-on:
    description: Which results fail the job, of differs, unknown and audit, parted by spaces. The audit runs only if the repository has a baseline.
    default: audit

outputs:
  result:
    description: same, differs or unknown.
    value: ${{ steps.review.outputs.result }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "hash=$(find Cargo.lock src replays -type f -print0 | sort -z | xargs -0 cat | sha256sum | cut -c1-16)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/wasp-replay
        key: wasp-replay-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal
        cargo +1.95 install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/wasp-replay"
    - id: review
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        MAP: ${{ inputs.map }}
        DIFF_ARGUMENTS: ${{ inputs.diff-arguments }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: WASP_REPLAY="$RUNNER_TEMP/wasp-replay/bin/wasp-replay" bash "$GITHUB_ACTION_PATH/.ci/pull-request"
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: wasp-replay-${{ runner.os }}-${{ github.job }}
        path: wasp-replay-findings
        if-no-files-found: ignore
