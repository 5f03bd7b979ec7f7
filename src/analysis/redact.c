#include "analysis/redact.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "pattern/pattern.h"

#define MARK "redacted-"

/* Stretched, so that trying every serial number costs more than it is worth. */
static char *pseudonym(const char *name, size_t length)
{
	uint64_t hash = 0;

	for (int round = 0; round < 4096; round++)
		for (size_t i = 0; i < length; i++)
			hash = scramble(hash + (unsigned int)tolower((unsigned char)name[i]));
	return text_format(MARK "%012" PRIx64, hash >> 16);
}

/* Gives the place after the pseudonym. */
static size_t replace_span(char **text, size_t start, size_t length)
{
	char *alias = pseudonym(*text + start, length);
	char *whole = text_format("%.*s%s%s", (int)start, *text, alias, *text + start + length);
	const size_t end = start + strlen(alias);

	free(alias);
	free(*text);
	*text = whole;
	return end;
}

/* UUIDs can be told by their form, also the short ones that a user gave to --device. */
static void hide_uuids(char **text)
{
	for (size_t at = 0; (*text)[at];) {
		const char *here = *text + at;
		const bool has_prefix =
			strncasecmp(here, "GPU-", 4) == 0 || strncasecmp(here, "MIG-", 4) == 0;
		const size_t length = has_prefix ? strspn(here + 4, "0123456789abcdefABCDEF-") : 0;

		at = length >= 6 ? replace_span(text, at + 4, length) : at + 1;
	}
}

static bool is_word_edge(const char *text, size_t at)
{
	return at == 0 || !isalnum((unsigned char)text[at - 1]) ||
	       !isalnum((unsigned char)text[at]);
}

static void hide_name(char **text, const char *name)
{
	const size_t length = strlen(name);

	for (size_t at = 0; (*text)[at];) {
		const bool found = strncmp(*text + at, name, length) == 0 &&
				   is_word_edge(*text, at) && is_word_edge(*text, at + length);

		at = found ? replace_span(text, at, length) : at + 1;
	}
}

/* The user's name is in the path of a home folder. */
static void hide_homes(char **text)
{
	for (size_t at = 0; (*text)[at];) {
		const size_t start = at + strlen("/home/");
		const bool found =
			text_starts(*text + at, "/home/") && !text_starts(*text + start, MARK);

		at = found ? replace_span(text, start, strcspn(*text + start, "/ ")) : at + 1;
	}
}

static void hide_in_text(const char *member, char **text, void *context)
{
	/* A host called "copy" or "check" must not change the names that scripts look for. */
	static const char *const fixed[] = {"format", "command", "name", "group", "test", "level"};
	const text_list *secrets = context;

	for (size_t i = 0; i < ARRAY_LENGTH(fixed); i++)
		if (text_equal(member, fixed[i]))
			return;
	hide_uuids(text);
	hide_homes(text);
	LIST_EACH(char *const, secret, *secrets)
		hide_name(text, *secret);
}

static void add_secret(text_list *secrets, const char *name)
{
	if (name && name[0] && !text_starts(name, MARK) && !texts_contain(secrets, name))
		texts_add(secrets, "%s", name);
}

void redact_record(struct record *record)
{
	text_list secrets = {0};

	add_secret(&secrets, record->host.name);
	if (secrets.count > 0)
		hide_name(&record->host.name, secrets.items[0]);
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		add_secret(&secrets, gpu->serial);
	schema_each_text(&record_schema, record, hide_in_text, &secrets);
	texts_free(&secrets);
}
