/* Help with the words of a command line. */
#ifndef CLI_OPTIONS_WORDS_H
#define CLI_OPTIONS_WORDS_H

#include <stddef.h>

#include "base/text.h"

/* The known word that is closest to a mistyped one, if any is close. */
struct guess {
	const char *typed;
	const char *best;
	size_t distance;
};

void guess_consider(struct guess *guess, const char *known);

/* Appends a space and the word, quoted if a shell would otherwise change it. */
void append_quoted(char **command, const char *word);

/* Adds an option as the parser reads it back. The value is NULL if it takes none. */
void add_option_words(text_list *words, const char *name, const char *value);

#endif
