#include "kernel/ptx_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "generator/target.h"

struct token ptx_after(const char *from, const char *directive)
{
	struct token token = token_first(from);

	while (token.length > 0 && !token_is(&token, directive))
		token = token_next(token);
	return token_next(token);
}

void ptx_make_ascii(char *text)
{
	char *to = text;

	/* A space can replace an accent in a comment, or a no-break space in code. */
	for (; *text; text++)
		if (*text != '\r')
			*to++ = (char)(isascii(*text) ? *text : ' ');
		else if (text[1] != '\n' && text[1] != '\r')
			*to++ = '\n';
	*to = '\0';
}

char *ptx_target(const char *ptx)
{
	const struct token target = ptx_after(ptx, ".target");

	return target.length > 0 ? token_copy(&target) : NULL;
}

uint64_t ptx_architecture(const char *ptx)
{
	const char *target = ptx_after(ptx, ".target").text;

	return text_starts(target, "sm_") ? strtoul(target + strlen("sm_"), NULL, 10) : 0;
}

/* Versions are in tenths here. An architecture that is too new to be known gets the driver's own.
 */
static unsigned long version_for(unsigned int architecture, unsigned int cuda_version)
{
	const unsigned int first = ptx_version_knowing(architecture);

	return first ? first : ptx_version_of_cuda(cuda_version);
}

static char *replaced(const char *text, struct token token, const char *word)
{
	return text_format("%.*s%s%s", (int)(token.text - text), text, word, token_end(token));
}

char *ptx_retargeted(const char *ptx, unsigned int architecture, unsigned int cuda_version)
{
	const unsigned long needed = version_for(architecture, cuda_version);
	const struct token version = ptx_after(ptx, ".version");
	char *minor;
	const unsigned long major = strtoul(version.text, &minor, 10);
	char word[32];

	text_fit(word, sizeof(word), "%lu.%lu", needed / 10, needed % 10);

	const bool too_old = *minor == '.' && major * 10 + strtoul(minor + 1, NULL, 10) < needed;
	char *new_enough = too_old ? replaced(ptx, version, word) : text_copy(ptx);

	text_fit(word, sizeof(word), "sm_%u", architecture);

	char *result = replaced(new_enough, ptx_after(new_enough, ".target"), word);

	free(new_enough);
	return result;
}
