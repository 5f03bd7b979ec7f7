#!/bin/sh
# Each format, given to the program that really reads it: the saved records, and one of odd text.
set -eu

python=/usr/bin/python3
for tool in promtool xmllint cmark-gfm chromium "$python"; do
	command -v "$tool" >/dev/null || { echo "skipped: no $tool"; exit 77; }
done
"$python" -c 'import jsonschema' || { echo 'skipped: no python3-jsonschema'; exit 77; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
	echo "$record: $*" >&2
	exit 1
}

# Every free text of a record becomes markup for each of the formats at once.
"$python" - "$TOP_SRCDIR/tests/data/fail.json" >odd.json <<'END'
import json, sys
ODD = '=1+1 <marquee>x</marquee> "\\ | *em* [a](http://b) ![c](d) ~~e~~ www.f.example \x1b[2J\n# g'
def spoil(item):
    for key in item.keys() & {"name", "reason", "test", "uuid", "pci", "vbios", "os", "repeat"}:
        item[key] = ODD
    return item
json.dump(json.load(open(sys.argv[1]), object_hook=spoil), sys.stdout)
END

for record in "$TOP_SRCDIR"/tests/data/*.json odd.json; do
	name=$(basename "$record" .json)
	rm -f run.*
	"$TOP_BUILDDIR/gpumemstress" report "$record" -o run.json -o run.prom -o run.xml -o run.md \
		-o "$name.html" >/dev/null || test $? -le 2
	"$python" -m jsonschema -i run.json "$TOP_SRCDIR/doc/gpumemstress.schema.json" ||
		fail 'it does not fit the schema'
	promtool check metrics <run.prom || fail 'promtool refuses the metrics'
	xmllint --noout run.xml "$name.html" || fail 'not well-formed'
	cmark-gfm --unsafe -e table -e autolink -e strikethrough run.md >run.out
	if grep -E '<(marquee|em|a|img|del|h1|script)[ >]' run.out "$name.html" | grep -v 'html:<h1>'; then
		fail 'text became markup'
	fi
	printf '<iframe src="%s.html" width="360"></iframe>\n' "$name" >>phones.htm
done

# On a phone, only a table may scroll sideways, never the page.
cat >>phones.htm <<'END'
<script>
onload = () => {
	const wide = [...document.querySelectorAll("iframe")].filter(frame => {
		const page = frame.contentDocument.documentElement;
		return !page.querySelector("h1") || page.scrollWidth > page.clientWidth;
	});
	document.body.textContent = "too wide: [" + wide.map(frame => frame.src) + "]";
};
</script>
END
test "$(id -u)" -ne 0 || set -- --no-sandbox
HOME=$work chromium --headless "$@" --disable-gpu --disable-quic --no-first-run --disable-sync \
	--disable-background-networking --disable-component-update --allow-file-access-from-files \
	--user-data-dir="$work/profile" --dump-dom "file://$work/phones.htm" >phones.out 2>/dev/null
grep -F 'too wide: []' phones.out || fail "$(cat phones.out)"
