#!/bin/sh
# A row of a record table compiles only for a member of its own type, and so does a field's name.
set -eu

# compiles EXPRESSION. $CC may be a command with options.
compiles() {
	# shellcheck disable=SC2086 # The flags are several words.
	$CC -std=c11 -fsyntax-only -w -I"$TOP_SRCDIR/src" $JANSSON_CFLAGS -x c - 2>/dev/null <<-END
		#include "record/record.h"
		struct owner {
			char *text; uint64_t count; double real; bool flag; enum answer answer;
			enum unit unit; enum reach reach; uint32_t bits; int small;
			struct bin bin; struct skip skip; struct bin *pointer; struct skip *other_pointer;
			bin_list bins; skip_list skips; text_list texts; number_list numbers;
		};
		const struct field row = $1;
	END
}

members='text count real flag answer unit reach bits small bin skip pointer other_pointer bins skips
	texts numbers misspelt'
status=0
while read -r right row; do
	for member in $members; do
		tried=$(echo "$row" | sed "s/@/owner, $member/")
		compiles "$tried" && result=compiles || result=fails
		[ "$member" = "$right" ] && wanted=compiles || wanted=fails
		[ "$result" = "$wanted" ] || { echo "$tried $result" && status=1; }
	done
done <<END
text FIELD(@, TEXT)
count FIELD(@, READING)
real FIELD(@, REAL)
flag FIELD(@, BOOL)
answer FIELD(@, ANSWER)
unit FIELD_NAMED(@, unit)
bits FIELD_BITS(@, cause)
bin FIELD_OF(@, OBJECT, bin)
pointer FIELD_OF(@, POINTER, bin)
bins FIELD_LIST(@, bin)
texts FIELD_VALUES(@, TEXT)
END
compiles '{GPU_KEY(faults)}'
if compiles '{GPU_KEY(fualts)}'; then
	echo 'a misspelt name compiles'
	status=1
fi
exit $status
