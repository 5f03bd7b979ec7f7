#!/bin/sh
# The service and the timer, validated by systemd without running them.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/common.sh"
need systemd-analyze
isolate

# systemd looks for a program in a few fixed folders.
cp "$examples"/prometheus/gpumemstress.* .
mount --bind bin /usr/local/bin

# It only warns of most mistakes, so silence is the test.
expect 'the units' '' "$(systemd-analyze verify ./gpumemstress.service ./gpumemstress.timer 2>&1)"

sed -i s/^OnCalendar/OnCalender/ gpumemstress.timer
expect 'a mistake would show' '*OnCalender*' "$(systemd-analyze verify ./gpumemstress.timer 2>&1)"
