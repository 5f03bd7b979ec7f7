#!/bin/bash
# planted.sh [FILE [KERNEL...]]: `probe -- PROGRAM` names each bug in interpreter/kernels with its
# kind and line, and passes each correct twin. On a real GPU, kernels that could hang or fault it
# are left out, and the table also shows what compute-sanitizer finds.
set -u
# shellcheck source=tests/probe/marked_kernels.sh
. "$TOP_SRCDIR/tests/probe/marked_kernels.sh"

sources=$TOP_SRCDIR/tests/interpreter/kernels
files=("${1:-algorithms}") chosen=("${@:2}")
(($#)) || files+=(races values)

# The twins of these spin until another thread acts. The simulated GPU cannot run that, and it could
# hang a real one.
waiting=' lock chained '
# These overrun a buffer by a few bytes, and stay within the launcher's other buffers.
short_overruns=' past_the_end before_the_start gradient_rows scale_by_fours '
# These only give wrong values: none of them is allowed to decide an address's range or a loop's end.
quiet_kinds='^(race|uninitialised|shuffle)$'

tools=()
if on_real_gpu && command -v compute-sanitizer >/dev/null; then
	tools=(memcheck racecheck initcheck synccheck)
fi

# is_harmless KERNEL KIND
is_harmless() {
	[[ $2 =~ $quiet_kinds || $short_overruns == *" $1 "* ]]
}

# plan FILE: writes the kernels to try into FILE.kernels, and the launcher's arguments for each
# process into FILE.processes. A kernel that may end its process gets one to itself, and the strict
# simulated GPU may end any.
plan() {
	local kernel kind twins=() together=() alone=()

	marks "$sources/$1.cu" >"$1.marks"
	while read -r kernel kind; do
		((${#chosen[@]} == 0)) || [[ " ${chosen[*]} " == *" $kernel "* ]] || continue
		! on_real_gpu || is_harmless "$kernel" "$kind" || continue
		echo "$kernel $kind"
		[[ $waiting == *" $kernel "* ]] || twins+=("$kernel")
		if [[ $kind =~ $quiet_kinds ]]; then
			together+=("${kernel}_bug")
		else
			alone+=("${kernel}_bug")
		fi
	done < <(awk '!seen[$2]++ { print $2, $3 }' "$1.marks") >"$1.kernels"
	if on_real_gpu; then
		printf '%s\n' "${twins[*]}" "${together[*]}" "${alone[@]}"
	else
		printf '%s\n' "${twins[@]}" "${together[@]}" "${alone[@]}"
	fi | grep . >"$1.processes"
}

# sanitize FILE TOOL: the log of the first process, which runs the twins, is kept apart.
sanitize() {
	local kernels log=$1.$2.twins

	while read -ra kernels; do
		timeout 60 compute-sanitizer --tool "$2" --print-limit 0 --show-backtrace device \
			"$launcher" "$1.fatbin" "${kernels[@]}" >>"$log" 2>&1 </dev/null
		log=$1.$2.bugs
	done <"$1.processes"
}

# sanitizer_says FILE TOOL bugs|twins KERNEL: yes, no, or ? if the kernel did not run. A report
# names the kernel, its inlined body, or at least the marked line.
sanitizer_says() {
	local log=$1.$2.$3 lines

	lines=$(marked_lines "$1" "$4")
	if grep -Eq "^=====.*(\b$4(_bug|_body)?[+<(]|\b$1\.cu:($lines)\b)" "$log"; then
		echo yes
	elif grep -Eq "^ran $4(_bug)?$" "$log" && ! grep -q 'not supported' "$log"; then
		echo no
	else
		echo '?'
	fi
}

# marked_lines FILE KERNEL: as alternatives for a regular expression.
marked_lines() {
	awk -v kernel="$2" '$2 == kernel { print $1 }' "$1.marks" | paste -sd '|'
}

# judge_bug FILE KERNEL KIND. A race has two accesses, and probe's report names both.
judge_bug() {
	local marked no_finding='^(right|not-replayed)$'

	marked="^$1\.cu:($(marked_lines "$1" "$2"))$"
	read_row "$1" "$2_bug"
	if [[ $finding == undefined-behaviour && $word == "$3" ]] &&
		[[ $place =~ $marked || ($3 == race && $other_place =~ $marked) ]]; then
		echo named
	elif [[ $finding =~ $no_finding ]] && grep -q " $2 $3 removed by nvcc$" "$1.marks"; then
		echo not-in-ptx
	elif [[ $finding =~ $no_finding ]] && grep -q " $2 $3 known miss$" "$1.marks"; then
		echo known-miss
	else
		echo "MISSED($finding,$word,$place)"
	fi
}

judge_twin() {
	read_row "$1" "$2"
	if [[ $waiting == *" $2 "* ]]; then
		echo left-out
	elif [[ $finding =~ ^(right|order-dependent|sum-order|rounding|fusion)$ ]] && ((blocks > 0)); then
		echo passed
	elif [[ $finding == not-replayed ]] && ((blocks > 0)) && ! on_real_gpu; then
		echo cpu-only # The simulated GPU refuses it, though it is legal.
	else
		echo "BLAMED($finding,$word,$place,$blocks)"
	fi
}

print_row() {
	printf '%-20s %-14s' "$1" "$2"
	printf ' %-10s' "${@:3}"
	echo
}

print_rows() {
	local kernel kind tool cells

	while read -r kernel kind; do
		cells=("$(judge_bug "$1" "$kernel" "$kind")" "$(judge_twin "$1" "$kernel")")
		for tool in "${tools[@]}"; do
			cells+=("$(sanitizer_says "$1" "$tool" bugs "$kernel")")
			[[ $(sanitizer_says "$1" "$tool" twins "$kernel") != yes ]] || cells[-1]+=+twin
		done
		print_row "$kernel" "$kind" "${cells[@]}"
	done <"$1.kernels"
}

for file in "${files[@]}"; do
	compile "$sources/$file.cu" "$file.fatbin"
	plan "$file" || fail "$file.cu has no kernel to try"
	# shellcheck disable=SC2016 # the inner shell expands these
	probe_program "$file" bash -c 'while read -ra kernels; do "$0" "$1" "${kernels[@]}"; done <"$2"' \
		"$launcher" "$file.fatbin" "$file.processes"
done
for file in "${files[@]}"; do
	for tool in "${tools[@]}"; do
		sanitize "$file" "$tool" &
	done
done
wait

print_row kernel bug probe twin "${tools[@]}"
for file in "${files[@]}"; do
	print_rows "$file"
done | tee table
echo "Of $(wc -l <table) bugs, probe named $(grep -c ' named ' table) with their kind and line," \
	"and missed $(grep -Ec 'MISSED|known-miss' table); nvcc removed $(grep -c not-in-ptx table)." \
	"Twins blamed: $(grep -c BLAMED table)."
((${#tools[@]} == 0)) || echo "compute-sanitizer reported $(grep -c ' yes' table) of the bugs."
! grep -Eq 'MISSED|BLAMED' table || fail "$(grep -E 'MISSED|BLAMED' table; cat ./*.report)"
