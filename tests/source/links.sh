#!/bin/bash
# Each link of the manual leads to a file and a heading that exist, and so does each mention of a page
# in the sources. The README lists every page.
set -eu
export LC_ALL=C
cd "$TOP_SRCDIR"

status=0
broken() {
	echo "$*"
	status=1
}

without_code() {
	# shellcheck disable=SC2016 # these are Markdown's backquotes
	sed -e '/^ *```/,/^ *```/d' "$1"
}

# As GitHub names them: in lower case, without punctuation, and with hyphens for spaces.
anchors() {
	without_code "$1" | sed -En '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; y/ /-/; s/.*/\L&/p}'
}

links() {
	without_code "$1" | grep -oP '\]\(\K(?!https?:)[^)]+' | sort -u
}

declare -A headings
for page in *.md doc/*.md; do
	headings[${page##*/}]=" $(anchors "$page" | paste -sd ' ') "
done

for page in *.md doc/*.md; do
	[[ $page == */* ]] && folder=${page%/*} || folder=.
	while IFS='#' read -r file anchor; do
		target=${file:+$folder/$file}
		if [[ ! -e ${target:=$page} ]]; then
			broken "$page links to $file, which does not exist"
		elif [[ $anchor && ${headings[${target##*/}]-} != *" $anchor "* ]]; then
			broken "$page links to $file#$anchor, which is no heading"
		fi
	done < <(links "$page")
done

while IFS=: read -r source page; do
	[[ -f $page ]] || broken "$source mentions $page, which does not exist"
done < <(grep -rIoP '(?<![\w/])doc/[a-z-]+\.md' NEWS src ptx tests doc/examples doc/gpumemstress.1 | sort -u)

for page in doc/*.md; do
	grep -qF "]($page)" README.md || broken "the README does not list $page"
done
exit $status
