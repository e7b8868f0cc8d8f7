name: wasp-replay
description: Fail a pull request that adds a fault to a WASP Warfare mission, and show what it changes in the mission's behaviour.

inputs:
  base:
    description: The commit to compare with. By default the first parent of a pull request's merge commit, or the commit before a push.
    default: ""
  map:
    description: The map, or a mission's folder from the repository's root. By default check takes Chernarus and the copies kept in step with it, and diff and audit take Chernarus.
    default: ""
  check-arguments:
    description: More arguments for check, such as --strict or --no-boot, separated by spaces.
    default: ""
  diff-arguments:
    description: More arguments for diff, such as --set WFBE_C_NEW_FEATURE=0, separated by spaces.
    default: ""
  fail-on:
    description: Which results fail the job, of check, differs, audit and unknown, separated by spaces. The audit runs only if the repository has a baseline from audit.
    default: check audit

outputs:
  check:
    description: What check found that the base lacks. One of clean, faults and unknown.
    value: ${{ steps.check.outputs.check }}
  sarif:
    description: The path of those findings as SARIF.
    value: ${{ steps.check.outputs.sarif }}
  result:
    description: What diff found. One of same, differs and unknown.
    value: ${{ steps.diff.outputs.result }}

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      env:
        RELEASE_URL: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.ci/download" "$RUNNER_TEMP/wasp-replay/bin"

    - id: source
      if: steps.release.outputs.downloaded != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock src replays examples -type f -print0 | sort -z | xargs -0 cat | sha256sum | cut -c1-16)
        echo "key=wasp-replay-$RUNNER_OS-$RUNNER_ARCH-$hash" >>"$GITHUB_OUTPUT"
    - id: cache
      if: steps.release.outputs.downloaded != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/wasp-replay
        key: ${{ steps.source.outputs.key }}
    - id: build
      if: steps.release.outputs.downloaded != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal
        cargo +1.95 install --locked --force --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/wasp-replay"
    # Saved at once: actions/cache would save at the job's end, and not at all after a finding has failed it.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/wasp-replay
        key: ${{ steps.source.outputs.key }}

    - id: base
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        BEFORE: ${{ github.event_name == 'push' && github.event.before || github.event.merge_group.base_sha }}
      run: |
        bash "$GITHUB_ACTION_PATH/.ci/pull-request" base
        # An artifact's name must be new in its run, and all the jobs of a matrix share one job id.
        echo "artifact=wasp-replay-$GITHUB_JOB-$RUNNER_OS-$(head -c 4 /dev/urandom | od -An -tx4 | tr -d ' ')" >>"$GITHUB_OUTPUT"

    # Each command has a step of its own, since GitHub shows only ten annotations of a kind for a step.
    - id: check
      shell: bash
      env:
        WASP_REPLAY: ${{ runner.temp }}/wasp-replay/bin/wasp-replay
        BASE: ${{ steps.base.outputs.base }}
        MAP: ${{ inputs.map }}
        FAIL_ON: ${{ inputs.fail-on }}
        CHECK_ARGUMENTS: ${{ inputs.check-arguments }}
      run: bash "$GITHUB_ACTION_PATH/.ci/pull-request" check
    - id: diff
      if: ${{ !cancelled() && steps.base.outcome == 'success' }}
      shell: bash
      env:
        WASP_REPLAY: ${{ runner.temp }}/wasp-replay/bin/wasp-replay
        BASE: ${{ steps.base.outputs.base }}
        MAP: ${{ inputs.map }}
        FAIL_ON: ${{ inputs.fail-on }}
        DIFF_ARGUMENTS: ${{ inputs.diff-arguments }}
      run: bash "$GITHUB_ACTION_PATH/.ci/pull-request" diff
    - if: ${{ !cancelled() && steps.base.outcome == 'success' }}
      shell: bash
      env:
        WASP_REPLAY: ${{ runner.temp }}/wasp-replay/bin/wasp-replay
        MAP: ${{ inputs.map }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/.ci/pull-request" audit

    - if: ${{ !cancelled() && steps.base.outcome == 'success' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.base.outputs.artifact }}
        path: wasp-replay-findings
        if-no-files-found: ignore
