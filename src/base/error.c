#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* The most bytes that a reason keeps of one value. The last value is often another reason. */
enum { LONGEST_VALUE = 350, LONGEST_LAST_VALUE = 1200 };

const char *const verdict_names[] = {NULL, "pass", "warn", "inconclusive", "fail"};

#define CODE_NAME(code, name, verdict) name,
const char *const code_names[] = {NULL, CODES(CODE_NAME)};

enum verdict code_verdict(enum code code)
{
#define CODE_VERDICT(code, name, verdict) verdict,
	static const enum verdict verdicts[] = {VERDICT_PASS, CODES(CODE_VERDICT)};

	return verdicts[code];
}

bool code_outranks(enum code code, enum code other)
{
	const enum verdict verdict = code_verdict(code);

	return verdict > code_verdict(other) || (verdict == code_verdict(other) && code < other);
}

int verdict_exit_status(enum verdict verdict)
{
	if (verdict == VERDICT_PASS || verdict == VERDICT_WARN)
		return EXIT_PASS;
	return verdict == VERDICT_FAIL ? EXIT_FAIL : EXIT_INCONCLUSIVE;
}

/* Appends the text, without its middle if it is too long. No UTF-8 character is split. */
static void append_within(char **reason, const char *text, size_t most)
{
	const size_t length = strlen(text);
	size_t head = length > most ? most / 2 : length;
	size_t tail = length > most ? length - most / 2 : length;

	for (int i = 0; i < 3; i++) {
		head -= (text[head] & 0xc0) == 0x80;
		tail += (text[tail] & 0xc0) == 0x80;
	}
	text_append(reason, "%.*s%s%s", (int)head, text, head < tail ? "..." : "", text + tail);
}

/* Formats ever longer starts of the format, to learn which part of the reason each value makes. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
bool fail(struct error *error, enum code code, const char *format, ...)
{
	char *reason = NULL;
	size_t done = 0;

	if (error->reason[0])
		return false;
	for (const char *end = format; *end;) {
		va_list arguments;

		end += *end == '%' ? 2 + strcspn(end + 1, "%aAcdeEfFgGimopsuxX")
				   : strcspn(end, "%");

		char *start = text_head(format, (size_t)(end - format));

		va_start(arguments, format);
		char *text = text_format_list(start, arguments);
		va_end(arguments);
		append_within(&reason, text + done,
			      strchr(end, '%') ? LONGEST_VALUE : LONGEST_LAST_VALUE);
		done = strlen(text);
		free(text);
		free(start);
	}
	error->code = code;
	text_fit(error->reason, sizeof(error->reason), "%s", text_or(reason, ""));
	free(reason);
	return false;
}
