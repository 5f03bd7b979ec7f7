#!/bin/bash
# Each shell offers the commands, options and values that the program has.
# shellcheck source=tests/system/common.sh
. "$TOP_SRCDIR/tests/system/common.sh"

folder=$TOP_SRCDIR/doc/completions
PATH=$TOP_BUILDDIR:$PATH
export HOME=$scratch XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch XDG_CACHE_HOME=$scratch

# Each of these prints what its shell offers for the last of the words.
offers_bash() (
	set +eu
	# shellcheck source=doc/completions/gpumemstress
	. "$folder/gpumemstress"
	COMP_WORDS=(gpumemstress "$@")
	COMP_CWORD=$#
	_gpumemstress gpumemstress "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	printf '%s\n' "${COMPREPLY[@]}"
)

offers_fish() {
	# shellcheck disable=SC2016 # These are fish's variables.
	fish --no-config -c 'set fish_complete_path; source $argv[1]; complete -C $argv[2]' \
		"$folder/gpumemstress.fish" "gpumemstress $*" | cut -f 1
}

offers_zsh() {
	zsh -f "$TOP_SRCDIR/tests/system/offers.zsh" "$folder" "gpumemstress $*"
}

# The names and groups of one kind of test.
listed() {
	gpumemstress list -f json | sed -En "/^  \"$1\"/,/^  ]/s/.*\"(name|group)\": \"(.*)\",/\2/p"
}

[[ $(offers_bash check --test random,comp) == random,compute ]] || fail "bash repeats a group"

touch saved.json
for shell in bash fish zsh; do
	if ! command -v $shell >/dev/null; then
		echo "$shell is not installed"
		continue
	fi
	same "commands in $shell" "$(help_commands)" "$(offers_$shell '')"
	for command in '' repro compare; do
		same "options of '$command' in $shell" "$(help_options $command | grep ^--)" \
			"$(offers_$shell $command --)"
	done
	same "formats in $shell" "$(gpumemstress --help | sed -n 's/^Formats: //p')" \
		"$(offers_$shell check -f '')"
	levels=$(gpumemstress --level '?' 2>&1 | sed 's/.*give //; s/,//g; s/ or//' || true)
	same "levels in $shell" "$levels" "$(offers_$shell --level '')"
	for pair in check:tests bench:benchmarks; do
		same "${pair#*:} in $shell" "$(listed "${pair#*:}")" \
			"$(offers_$shell "${pair%:*}" --test '')"
	done
	same "probes in $shell" "$(listed probes) $(listed known_bugs)" \
		"$(offers_$shell probe --test '')"
	same "records in $shell" saved.json "$(offers_$shell report sa)"
	same "drivers in $shell" system "$(offers_$shell drivers sy)"
done
