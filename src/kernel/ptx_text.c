#include "kernel/ptx_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

static const char *skip_blanks(const char *at)
{
	for (;;) {
		at += strspn(at, " \t\r\n\f\v");
		if (at[0] == '/' && at[1] == '/') {
			at += strcspn(at, "\n");
		} else if (at[0] == '/' && at[1] == '*') {
			const char *end = strstr(at + 2, "*/");

			at = end ? end + 2 : at + strlen(at);
		} else {
			return at;
		}
	}
}

static bool is_in_word(char letter)
{
	return isalnum((unsigned char)letter) || (letter && strchr("_$%.", letter));
}

struct ptx_token ptx_first(const char *text)
{
	const char *start = skip_blanks(text);
	size_t length = 0;

	if (*start == '"') {
		length = 1 + strcspn(start + 1, "\"\n");
		return (struct ptx_token){start, length + (start[length] == '"')};
	}
	while (is_in_word(start[length]))
		length++;
	return (struct ptx_token){start, length > 0 || !*start ? length : 1};
}

struct ptx_token ptx_next(struct ptx_token token)
{
	return ptx_first(token.start + token.length);
}

bool ptx_tokens_equal(struct ptx_token a, struct ptx_token b)
{
	return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool ptx_token_is(struct ptx_token token, const char *word)
{
	return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

struct ptx_token ptx_after(const char *from, const char *directive)
{
	struct ptx_token token = ptx_first(from);

	while (token.length > 0 && !ptx_token_is(token, directive))
		token = ptx_next(token);
	return ptx_next(token);
}

void ptx_make_ascii(char *text)
{
	char *to = text;

	/* A space can replace an accent in a comment, or a no-break space in code. */
	for (; *text; text++)
		if (*text != '\r')
			*to++ = (char)(isascii(*text) ? *text : ' ');
	*to = '\0';
}

char *ptx_target(const char *ptx)
{
	const struct ptx_token target = ptx_after(ptx, ".target");

	return target.length > 0 ? text_head(target.start, target.length) : NULL;
}

uint64_t ptx_architecture(const char *ptx)
{
	const char *target = ptx_after(ptx, ".target").start;

	return text_starts(target, "sm_") ? strtoul(target + strlen("sm_"), NULL, 10) : 0;
}

/* Versions are in tenths here. One that is too new for this table gets the driver's own. */
static unsigned long version_for(unsigned int architecture, unsigned int cuda_version)
{
	static const struct {
		unsigned int up_to_architecture;
		unsigned long version;
	} first_known[] = {{70, 60}, {72, 61},	{75, 63},  {80, 70},  {86, 71},	 {87, 74}, {88, 90},
			   {90, 78}, {101, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};

	for (size_t i = 0; i < ARRAY_LENGTH(first_known); i++)
		if (architecture <= first_known[i].up_to_architecture)
			return first_known[i].version;
	/* CUDA 13.2, which the driver gives as 13020, has PTX 9.2. */
	return (cuda_version / 1000 - 4) * 10 + cuda_version % 100 / 10;
}

static char *replaced(const char *text, struct ptx_token token, const char *word)
{
	return text_format("%.*s%s%s", (int)(token.start - text), text, word,
			   token.start + token.length);
}

char *ptx_retargeted(const char *ptx, unsigned int architecture, unsigned int cuda_version)
{
	const unsigned long needed = version_for(architecture, cuda_version);
	const struct ptx_token version = ptx_after(ptx, ".version");
	char *minor;
	const unsigned long major = strtoul(version.start, &minor, 10);
	char word[32];

	text_fit(word, sizeof(word), "%lu.%lu", needed / 10, needed % 10);

	const bool too_old = *minor == '.' && major * 10 + strtoul(minor + 1, NULL, 10) < needed;
	char *new_enough = too_old ? replaced(ptx, version, word) : text_copy(ptx);

	text_fit(word, sizeof(word), "sm_%u", architecture);

	char *result = replaced(new_enough, ptx_after(new_enough, ".target"), word);

	free(new_enough);
	return result;
}

enum { OPCODE_LENGTH = 3 }; /* of add, sub and mul */

static bool has_part(struct ptx_token token, const char *part)
{
	return memmem(token.start, token.length, part, strlen(part)) != NULL;
}

/* Every rounding mode starts with .r, and no other suffix of these does. */
static bool may_be_fused(struct ptx_token token)
{
	return (text_starts(token.start, "add.") || text_starts(token.start, "sub.") ||
		text_starts(token.start, "mul.")) &&
	       (has_part(token, ".f") || has_part(token, ".bf16")) && !has_part(token, ".r");
}

char *ptx_unfused(const char *ptx)
{
	/* Adding ".rn" never doubles the length of an opcode. */
	char *result = allocate(2 * strlen(ptx) + 1, 1);
	char *end = result;
	const char *copied = ptx;

	for (struct ptx_token token = ptx_first(ptx); token.length > 0; token = ptx_next(token)) {
		if (!may_be_fused(token))
			continue;
		end = mempcpy(end, copied, (size_t)(token.start - copied) + OPCODE_LENGTH);
		end = stpcpy(end, ".rn");
		copied = token.start + OPCODE_LENGTH;
	}
	if (copied == ptx) {
		free(result);
		return NULL;
	}
	memcpy(end, copied, strlen(copied) + 1);
	return result;
}
