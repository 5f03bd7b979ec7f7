#!/bin/bash
# Every example in --help, the man page and the manual works on the simulated GPU.
# shellcheck source=tests/system/common.sh
. "$TOP_SRCDIR/tests/system/common.sh"

program=$TOP_BUILDDIR/gpumemstress
export GPUSIM='mem=256K'

# One to a line, without what the shell would act on: only the program itself is ever run.
# shellcheck disable=SC2016
examples() {
	local name
	{
		for name in $(help_commands); do
			"$program" "$name" --help | sed -n '/^Examples:/,$s/^  //p'
		done
		sed -n '/^\.EX/,/^\.EE/{s/\\-/-/g;p}' "$TOP_SRCDIR/doc/gpumemstress.1"
		find "$TOP_SRCDIR"/{.,doc} -maxdepth 1 -name '*.md' \
			-exec sed -n '/^ *```sh/,/^ *```$/p' {} +
	} | sed -e :a -e '/\\$/{N;s/\\\n *//;ba}' |
		sed -En 's/^ *(\$ )?(\w+=\S* )*(gpumemstress|\.\/quickstart run)( |$)/gpumemstress /p' |
		sed -E 's/\$(\([^)]*\)|\{[^}]*\}|\w+)/1/g; s/ +(#|[0-9]?>|<).*| *[|&;].*//' | sort -u
}

# small_value OPTION VALUE: what suits a small simulated GPU and a scratch folder.
small_value() {
	case $1 in
	-d | --device) echo 0 ;;
	-m | --memory) echo 128K ;;
	-o | --output) echo "output.${2##*.}" ;;
	--arg) echo "${2/#file:*/zero:1K}" | sed -E 's/^(zero|random):[^:]*/\1:1K/' ;;
	--driver) echo "$TOP_BUILDDIR/tests/sim/lib" ;;
	--duration) echo 0.2 ;;
	--expect-gpus | --grid | --iterations | --min-bandwidth | --passes) echo 1 ;;
	--expect-hosts) uname -n ;;
	--inject) echo 0x1000:5 ;;
	--kernel) echo '*' ;;
	--ptx) write_kernel && echo own.ptx ;;
	--replay) echo saved-launches ;;
	--require) echo @site.limits ;;
	--timeout | --stall-timeout) echo 30m ;;
	--words) echo 4096 ;;
	*) echo "$2" ;;
	esac
}

# A kernel that takes the arguments of the example, and writes to each buffer.
write_kernel() {
	local argument name parameters=() body='' entry=own
	[[ $line =~ --entry[\ =]([^ ]+) ]] && entry=${BASH_REMATCH[1]}
	while read -r argument; do
		name=p${#parameters[@]}
		parameters+=(".param .b$([[ $argument == ?32:* ]] && echo 32 || echo 64) $name")
		[[ $argument == ?[36][24]:* ]] || body+="ld.param.u64 %at, [$name]; st.u32 [%at], 1;"
	done < <(grep -oP -e '--arg[ =]\K\S+' <<<"$line")
	local IFS=,
	cat >own.ptx <<-END
		.version 6.0
		.target sm_50
		.address_size 64
		.visible .entry $entry(${parameters[*]}) { .reg .b64 %at; $body ret; }
	END
}

# stand_in_for ARGUMENT: a driver or a record, in the place of the reader's own.
stand_in_for() {
	if [[ $command == drivers ]]; then
		[[ $1 == system ]] && echo system || echo "$TOP_BUILDDIR/tests/sim/lib"
	elif [[ $command == capture ]]; then
		mktemp -d -p .
	elif [[ $line == *--fleet* ]]; then
		echo records
	else
		echo "records/$((${#short[@]} % 2)).json"
	fi
}

# Sets command and short from the words of an example.
shorten() {
	command='' short=()
	while (($#)); do
		if [[ $1 == -- ]]; then
			short+=(-- "$TOP_BUILDDIR/tests/bin/sample" chain)
			break
		elif [[ $1 == --*=* ]]; then
			set -- "${1%%=*}" "${1#*=}" "${@:2}"
		elif [[ $1 == -* ]] && takes_value "$1"; then
			short+=("$1" "$(small_value "$1" "$2")")
			shift 2
		elif [[ $1 == -* ]]; then
			short+=("$1")
			shift
		elif [[ $command ]]; then
			short+=("$(stand_in_for "$1")")
			shift
		else
			command=$1
			shift
		fi
	done
	case ${command:=check} in
	check) short+=(--retention-wait 0.01) ;;
	stress | doctor) short+=(--retention-wait 0.01 --duration 0.2) ;;
	drivers) short+=(--rounds 2 --test copy --programs 32) ;;
	fuzz) short+=(--programs 32) ;;
	repro) short+=(--iterations 1 --words 4096) ;;
	esac
}

takes_value() {
	grep -qE -e "^  ($1, --[^ ]+|(-., |    )$1) [^ ]" help
}

"$program" --help >help
echo 'multiprocessors>=1' >site.limits
mkdir records
for record in 0 1; do
	expect 0 "$program" bench --test copy -o records/$record.json
done
expect 0 "$program" capture saved-launches -- "$TOP_BUILDDIR/tests/bin/sample" chain

examples >lines
[[ $(wc -l <lines) -ge 10 ]] || fail "too few examples were found: $(cat lines)"
declare -A tried
while read -r line; do
	echo "$line"
	mapfile -t words < <(xargs -n 1 printf '%s\n' <<<"$line")
	# With --help the program checks each option and value as written, and stops there.
	expect 0 "$program" --help "${words[@]:1}"
	# The simulated GPU cannot run the machine code that ptxas makes.
	[[ $line != *--ptxas* ]] || continue
	shorten "${words[@]:1}"
	[[ ${tried["$command ${short[*]}"]-} ]] && continue
	tried["$command ${short[*]}"]=yes
	[[ $line == *--inject* ]] && status=1 || status=0
	[[ $line == *peer* ]] && GPUSIM='mem=256K gpus=2' || GPUSIM='mem=256K'
	expect "$status" "$program" "$command" "${short[@]}" </dev/null
done <lines
