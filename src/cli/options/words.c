#include "cli/options/words.h"

#include <string.h>

#include "base/number.h"
#include "base/text.h"

enum { LONGEST_WORD = 32, MOST_EDITS = 2 };

/* Levenshtein's distance, with one row of its table. */
static size_t edits_between(const char *a, const char *b)
{
	const size_t length = strlen(b);
	size_t row[LONGEST_WORD + 1];

	if (length > LONGEST_WORD)
		return length;
	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			const size_t replaced = diagonal + (*a != b[j - 1]);

			diagonal = row[j];
			row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

void guess_consider(struct guess *guess, const char *known)
{
	const size_t distance =
		text_starts(known, guess->typed) ? 1 : edits_between(guess->typed, known);

	if (strlen(guess->typed) > MOST_EDITS && distance <= MOST_EDITS &&
	    (!guess->best || distance < guess->distance)) {
		guess->best = known;
		guess->distance = distance;
	}
}

void append_quoted(char **command, const char *word)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";

	if (word[0] && word[strspn(word, plain)] == '\0') {
		text_append(command, " %s", word);
		return;
	}
	text_append(command, " '");
	for (; *word; word++)
		text_append(command, *word == '\'' ? "'\\'%c" : "%c", *word);
	text_append(command, "'");
}

void add_option_words(text_list *words, const char *name, const char *value)
{
	/* As a word of its own, such a value would be read as the next option. */
	if (text_starts(value, "--")) {
		texts_add(words, "--%s=%s", name, value);
		return;
	}
	texts_add(words, "--%s", name);
	if (value)
		texts_add(words, "%s", value);
}
