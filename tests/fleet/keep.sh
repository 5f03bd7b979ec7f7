#!/bin/sh
# Which records the examples keep, with the real program and a stand-in for the date.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/common.sh"
make_scratch
cd "$work"

script bin/date <<EOF
exec $(command -v date) --date="\$DAY" "\$@"
EOF
script bin/gpumemstress <<'EOF'
case $FULL_DISK:$* in
yes:*--output*) echo 'bad-file: no space' && exit 2 ;;
esac
exec "$TOP_BUILDDIR/gpumemstress" "$@"
EOF
export GPUMEMSTRESS_RECORDS="$work/records" FULL_DISK=
own=records/$(uname -n)

# check DAY SETTINGS [OPTION]...
check() {
	day=$1 settings=$2
	shift 2
	outcome env DAY="$day" GPUSIM="mem=128K $settings" gpumemstress-health --test copy "$@"
}

kept() {
	find "$own" -type f -printf '%P\n' | sed 's/-[0-9]*\.json$//' | LC_ALL=C sort | paste -s -d ' ' -
}

expect 'a pass' '0 pass:*' "$(check 2026-03-02 '')"
expect 'a later pass' '0 pass:*' "$(check 2026-03-04 ecc-corrected=77 --output other.json)"
expect 'a busy GPU' '2 busy:*' "$(check 2026-03-05 jobs=1)"
expect 'a week keeps its latest' 'weekly/2026-W10' "$(kept)"
cmp other.json "$own"/weekly/*.json || fail 'that is not the latest pass'

expect 'a fault' '1 wrong-data:*' "$(check 2026-03-09 "$stuck_bit")"
expect 'another that day' '1 ecc:*' "$(check 2026-03-09 ecc-uncorrected=1)"
expect 'then a pass' '0 pass:*' "$(check 2026-03-10 '')"
expect 'and one of chosen GPUs' '0 pass:*' "$(check 2026-03-10 '' --device 0)"
expect 'replace nothing' 'failed/2026-03-09 weekly/2026-W10 weekly/2026-W11 weekly/2026-W11' "$(kept)"
expect 'compare reads them' '1 wrong-data:*' "$(outcome gpumemstress compare --fleet records -f line)"

rm "$own"/weekly/*
truncate --size=30MB "$own/weekly/2026-W01-1.json" "$own/weekly/2026-W02-1.json" \
	"$own/weekly/2026-W03-1.json"
touch --date='402 days ago' "$own"/failed/* "$own/failed/notes" "$own/.killed.json"
expect 'with too much kept' '0 pass:*' "$(check 2026-03-16 '')"
expect 'the oldest go' 'failed/notes weekly/2026-W02 weekly/2026-W03 weekly/2026-W12' "$(kept)"

FULL_DISK=yes
expect 'a full disk drains no node' '0 pass:*' "$(check 2026-03-23 '')"
FULL_DISK='' GPUMEMSTRESS_RECORDS=/dev/null/records
expect 'nor does a folder that cannot be made' '0 pass:*' "$(check 2026-03-23 '')"
