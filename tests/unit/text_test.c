/* Text that is not valid, not printable, or too long for an error message. */
#include "base/error.h"
#include "support/program.h"

#define STRAY "\xef\xbf\xbd"

/* A text, its valid copy if that differs, and its printable copy if that differs too. */
static const char *const texts[][3] = {
	{" ~\xc2\xa0\xe2\x80\xa7\xe2\x80\xaf\xe2\x81\xa5\xe2\x81\xaa\xf4\x8f\xbf\xbf"},
	{"\x01\x1f\x7f\xc2\x80\xc2\x9f", NULL, "?????"},
	/* NOLINTNEXTLINE(misc-misleading-bidirectional): they are escaped */
	{"\xe2\x80\xa8\xe2\x80\xae\xe2\x81\xa6\xe2\x81\xa9", NULL, "????"},
	{"\x80z\xff", STRAY "z" STRAY},
	{"\xc0\xaf", STRAY STRAY},
	{"\xed\xa0\x80", STRAY STRAY STRAY},
	{"\xf4\x90\x80\x80", STRAY STRAY STRAY STRAY},
	{"\xc3\xc3\xa9\xe2\x82", STRAY "\xc3\xa9" STRAY STRAY},
};

START_TEST(stray_bytes_and_controls_are_replaced)
{
	const char *valid = text_or(texts[_i][1], texts[_i][0]);

	ck_assert_str_eq(keep(text_valid(texts[_i][0])), valid);
	ck_assert_str_eq(keep(text_printable(texts[_i][0])), text_or(texts[_i][2], valid));
}
END_TEST

START_TEST(an_error_is_formatted_like_any_text)
{
	struct error error = {0};

	fail(&error, CODE_NONE, "%d%% of %.*s, %%s %5.1f %#llx", 3, 2, "abc", 1.0, 255ULL);
	ck_assert_str_eq(error.reason, "3% of ab, %s   1.0 0xff");
}
END_TEST

START_TEST(long_values_leave_room_for_the_words_between_them)
{
	char *value = NULL;

	for (int i = 0; i < 1000; i++) {
		struct error inner = {0};
		struct error outer = {0};

		text_append(&value, "%s", i % 3 ? "\xe2\x82\xac" : " ");
		fail(&inner, CODE_NONE, "%s would overwrite %s, which is an input", value, value);
		fail(&outer, CODE_NONE, "--output '%s': %s", value, inner.reason);
		ck_assert(strstr(outer.reason, "would overwrite") &&
			  strstr(outer.reason, "an input") &&
			  text_equal(keep(text_valid(outer.reason)), outer.reason));
	}
	keep(value);
}
END_TEST

TEST_MAIN(EACH(stray_bytes_and_controls_are_replaced, texts),
	  ONCE(an_error_is_formatted_like_any_text),
	  ONCE(long_values_leave_room_for_the_words_between_them))
