#!/usr/bin/env bash
# Runs diff on each commit of history.tsv, and counts the verdicts:  benches/history.sh WASP_REPLAY REPO [DIFF ARGUMENTS]
# The list's notes and expectations are model-labelled from the commits' diffs.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
verdicts=(same differs error unknown)
tail -n +2 "$(dirname "$0")/history.tsv" | while IFS=$'\t' read -r commit parent function _ expected scope _; do
    code=0
    "$1" diff "$2@$parent" "$2@$commit" --function "$function" --out "$out" "${@:3}" >/dev/null || code=$?
    echo "$commit $function: ${verdicts[code]}" >&2
    echo "$scope, expected $expected: ${verdicts[code]}"
done | sort | uniq -c
