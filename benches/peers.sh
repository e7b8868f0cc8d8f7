#!/usr/bin/env bash
# Times wasp-replay beside its peers in one run. Needs hyperfine and GNU time.
#   benches/peers.sh WASP_REPLAY STOCK_LOG ANALYZE_SOAK_PY SQFVM MISSION_FOLDER
set -euo pipefail
wasp=$1 log=$2 soak=$3 sqfvm=$4 mission=$5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The log's head once, then its body until there are 100 MB.
# The body starts after the last match's start, since analyze_soak.py reads only from there.
first=$(($(grep -an MISSINIT "$log" | tail -n 1 | cut -d: -f1) + 1))
head -n "$((first - 1))" "$log" >"$work/big.rpt"
tail -n "+$first" "$log" >"$work/body"
for _ in $(seq "$((100000000 / $(wc -c <"$work/body") + 1))"); do cat "$work/body"; done >>"$work/big.rpt"

hyperfine -N -i --output=pipe --warmup 1 -n replay "'$wasp' replay $work/big.rpt" -n grep "grep -c WASPSTAT $work/big.rpt"
measure() { env time -f "$1: %e s, %M KiB" "${@:2}" 2>&1 >/dev/null | tail -n 1 || true; }
measure replay "$wasp" replay "$work/big.rpt"
measure analyze_soak python3 "$soak" --json "$work/big.rpt"

# Both interpreters get the same file. Each shows its result, and is then timed, start-up included.
compare() {
    ours="'$wasp' sqf run $1"
    theirs="'$sqfvm' --automated --no-execute-print --suppress-welcome --input-sqf $1"
    eval "$ours; $theirs" 2>&1 | grep -i log
    name=$(basename "$1" .sqf)
    hyperfine -N --runs 5 -n "$name, wasp-replay" "$ours" -n "$name, SQF-VM" "$theirs"
}
for script in "$(dirname "$0")"/scripts/*.sqf; do compare "$script"; done

# A tight loop, with two of the mission's functions pasted in.
loop() {
    for name in ArrayShift ArrayShuffle; do
        printf 'WFBE_CO_FNC_%s = {%s\n};\n' "$name" "$(cat "$mission/Common/Functions/Common_$name.sqf")"
    done >"$work/$1.sqf"
    printf 'a = []; for "_i" from 0 to 99 do {a set [_i, _i]}; _r = 0; for "_n" from 1 to %s do {_r = %s}; diag_log _r\n' \
        "$2" "$3" >>"$work/$1.sqf"
    compare "$work/$1.sqf"
}
loop shift 10000 'count ([a, [3, 50]] call WFBE_CO_FNC_ArrayShift)'
loop shuffle 200 'count (a call WFBE_CO_FNC_ArrayShuffle)'
loop arithmetic 2000000 '(_r + _n * 3 + 7) % 1009'
