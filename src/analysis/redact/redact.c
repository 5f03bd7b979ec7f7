#include "analysis/redact/redact.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cause/explain.h"
#include "analysis/redact/private_paths.h"
#include "analysis/redact/pseudonym.h"
#include "base/name_index.h"
#include "base/number.h"

#define HIDDEN_ARGUMENT "ARG"

struct redactor {
	struct name_index secrets; /* host names and serials */
	size_t longest;
	const text_list *user_names;
	bool hides_file_names;

	/* A first pass finds all that is to be hidden, so that its pseudonyms are made together. */
	struct name_index numbers;
	text_list names;
	text_list pseudonyms;
	bool is_second_pass;
};

static const char *pseudonym(struct redactor *redactor, const char *name, size_t length)
{
	char *key = text_head(name, length);
	const uint64_t number = name_index_add(&redactor->numbers, key);

	if (number == redactor->names.count)
		texts_add(&redactor->names, "%s", key);
	free(key);
	return number < redactor->pseudonyms.count ? redactor->pseudonyms.items[number] : "";
}

/* These return the length to hide from text[at] on, or 0. */

/* UUIDs can be told by their form, also the short ones that a user gave to --device. */
static size_t uuid_at(const char *text, size_t at)
{
	const bool has_prefix = at >= 4 && (strncasecmp(text + at - 4, "GPU-", 4) == 0 ||
					    strncasecmp(text + at - 4, "MIG-", 4) == 0);
	const size_t length = has_prefix ? strspn(text + at, "0123456789abcdefABCDEF-") : 0;

	return length >= 6 ? length : 0;
}

/* A fleet's files are named after their hosts, also where the record within says otherwise. */
static size_t file_name_at(const char *text, size_t at)
{
	const size_t extension = strlen(".json");

	if (at > 0 && !strchr("/ =", text[at - 1]))
		return 0;
	for (size_t end = at; text[end] && !strchr("/ =", text[end]); end++)
		if (strncasecmp(text + end, ".json", extension) == 0)
			return end - at;
	return 0;
}

static bool is_word_edge(const char *text, size_t at)
{
	return at == 0 || !isalnum((unsigned char)text[at - 1]) ||
	       !isalnum((unsigned char)text[at]);
}

static size_t secret_at(const struct redactor *redactor, const char *text, size_t at)
{
	char word[LONGEST_SECRET + 1];

	if (!is_word_edge(text, at))
		return 0;
	for (size_t length = strnlen(text + at, redactor->longest); length > 0; length--) {
		if (!is_word_edge(text, at + length))
			continue;
		*(char *)mempcpy(word, text + at, length) = '\0';
		if (name_index_find(&redactor->secrets, word) != UNKNOWN)
			return length;
	}
	return 0;
}

static size_t hidden_at(const struct redactor *redactor, const char *text, size_t at)
{
	const size_t by_form =
		larger(uuid_at(text, at), private_path_at(text, at, redactor->user_names));
	const size_t file_name = redactor->hides_file_names ? file_name_at(text, at) : 0;

	return larger(larger(by_form, file_name), secret_at(redactor, text, at));
}

static void hide(struct redactor *redactor, char **text)
{
	const char *old = *text;
	char *new = NULL;
	size_t copied = 0;

	for (size_t at = 0; old[at];) {
		if (text_starts(old + at, PSEUDONYM_PREFIX)) {
			at += strlen(PSEUDONYM_PREFIX) +
			      strspn(old + at + strlen(PSEUDONYM_PREFIX), "0123456789abcdef");
			continue;
		}

		const size_t length = hidden_at(redactor, old, at);

		if (length > 0) {
			text_append(&new, "%.*s%s", (int)(at - copied), old + copied,
				    pseudonym(redactor, old + at, length));
			copied = at + length;
		}
		at += larger(length, 1);
	}
	if (!new || !redactor->is_second_pass) {
		free(new);
		return;
	}
	text_append(&new, "%s", old + copied);
	free(*text);
	*text = new;
}

static void hide_in_text(const char *member, char **text, void *context)
{
	/* A host called "copy" or "check" must not change the names that scripts look for. */
	static const char *const fixed[] = {
		RUN_KEY(format),	  RUN_KEY(command),
		FIELD_NAME(result, name), FIELD_NAME(result, group),
		FIELD_NAME(fault, test),  RUN_KEY(level),
		FIELD_NAME(pair, model),  FIELD_NAME(probe_build, target)};

	for (size_t i = 0; i < ARRAY_LENGTH(fixed); i++)
		if (text_equal(member, fixed[i]) && **text != '/')
			return;
	hide(context, text);
}

static void add_secret(struct redactor *redactor, const char *name, size_t length)
{
	char *secret = text_format("%.*s", (int)smaller(length, LONGEST_SECRET), name);

	if (secret[0] && !text_starts(secret, PSEUDONYM_PREFIX)) {
		(void)name_index_add(&redactor->secrets, secret);
		redactor->longest = larger(redactor->longest, strlen(secret));
	}
	free(secret);
}

/* A path or a prompt may hold the short form of a host's name. */
static void add_host(struct redactor *redactor, const char *name)
{
	if (!name)
		return;
	add_secret(redactor, name, strlen(name));
	if (!isdigit((unsigned char)name[0]))
		add_secret(redactor, name, strcspn(name, "."));
}

static void add_expected_hosts(struct redactor *redactor, const text_list *argv)
{
	static const char option[] = "--expect-hosts";
	text_list hosts = {0};

	for (uint64_t i = 0; i < argv->count; i++) {
		const char *word = argv->items[i];

		if (text_starts(word, option) && word[strlen(option)] == '=')
			(void)texts_split(&hosts, word + strlen(option) + 1);
		else if (text_equal(word, option) && i + 1 < argv->count)
			(void)texts_split(&hosts, argv->items[i + 1]);
	}
	LIST_EACH(char *const, host, hosts)
		add_host(redactor, *host);
	texts_free(&hosts);
}

/* A source's path comes from a compiler, and may be a Windows one or hold any sign. */
static void add_source_folder(struct redactor *redactor, const char *path)
{
	size_t length = strlen(path);

	while (length > 0 && !strchr("/\\", path[length - 1]))
		length--;
	if (length-- == 0)
		return;
	if (path[length] == '\\') {
		add_secret(redactor, path, length);
		return;
	}
	for (size_t at = 0; at < length; at++) {
		const size_t hidden = private_path_at(path, at, redactor->user_names);

		if (hidden > 0 && at + hidden < length)
			add_secret(redactor, path + at, length - at);
		if (hidden > 0)
			return;
	}
}

static void add_secret_member(const char *member, char **text, void *context)
{
	if (text_equal(member, FIELD_NAME(pair, host)))
		add_host(context, *text);
	else if (text_equal(member, FIELD_NAME(code_location, file)))
		add_source_folder(context, *text);
	else if (text_equal(member, GPU_KEY(serial)))
		add_secret(context, *text, strlen(*text));
}

static bool holds_a_card(const struct comparison *comparison, const char *folder)
{
	const size_t length = strlen(folder);

	LIST_EACH(const struct fleet_gpu, card, comparison->cards)
		if (text_starts(card->source, folder) &&
		    (card->source[length] == '/' || folder[length - 1] == '/'))
			return true;
	return false;
}

/* A file that could not be read names no host, but any part of its path may. */
static void add_unread_paths(struct redactor *redactor, const struct record *record)
{
	LIST_EACH(const struct comparison_finding, finding, record->comparison->findings) {
		if (!finding->source || finding->host || finding->uuid)
			continue;
		add_secret(redactor, finding->source, strlen(finding->source));
		LIST_EACH(char *const, word, record->argv)
			if (**word && text_starts(finding->source, *word) &&
			    !holds_a_card(record->comparison, *word))
				add_secret(redactor, *word, strlen(*word));
	}
}

typedef void text_visitor(const char *member, char **text, void *context);

/* The host's member is called "name", which hide_in_text() would skip. */
static void each_own_host(struct record *record, text_visitor *visit, struct redactor *redactor)
{
	if (record->host.name)
		visit("host", &record->host.name, redactor);
	LIST_EACH(struct record, run, record->rounds)
		each_own_host(run, visit, redactor);
}

static void each_text(struct record *record, text_visitor *visit, struct redactor *redactor)
{
	each_own_host(record, visit, redactor);
	schema_each_text(&record_schema, record, visit, redactor);
}

/* A program's arguments can be anything, so none is kept. */
static void hide_words(text_list *words, uint64_t first)
{
	for (uint64_t i = first; i < words->count; i++)
		text_set(&words->items[i], HIDDEN_ARGUMENT);
}

static void hide_program_arguments(struct record *record)
{
	for (uint64_t i = 0; i < record->argv.count && record->kind == KIND_TEST; i++)
		if (text_equal(record->argv.items[i], "--"))
			hide_words(&record->argv, i + 2);
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		if (program_of_gpu(gpu))
			hide_words(&gpu->probes->program->words, 1);
	LIST_EACH(struct record, run, record->rounds)
		hide_program_arguments(run);
}

static void drop_excerpts(struct record *record)
{
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		for (uint64_t i = 0; gpu->probes && i < gpu->probes->kernels.count; i++) {
			struct probe *probe = &gpu->probes->kernels.items[i];

			cpu_run_drop_excerpts(probe->cpu);
			LIST_EACH(struct replayed_launch, launch, probe->launches)
				cpu_run_drop_excerpts(launch->cpu);
		}
	LIST_EACH(struct record, run, record->rounds)
		drop_excerpts(run);
}

/* A command that repeats a run ends with its program. */
static void hide_repeated_program(const char *member, char **text, void *context)
{
	const char *command = strstr(*text, "gpumemstress ");
	char *program = command ? strstr(command, " -- ") : NULL;

	(void)member;
	(void)context;
	if (!program || text_starts(program, " -- PROGRAM"))
		return;
	*program = '\0';
	text_append(text, " -- PROGRAM");
}

static void keep_repeats_working(struct record *record)
{
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		repeat_without_uuid(gpu, gpu->diagnosis);
	LIST_EACH(struct record, run, record->rounds)
		keep_repeats_working(run);
}

void redact_record(struct record *record, const text_list *user_names)
{
	struct redactor redactor = {.user_names = user_names,
				    .hides_file_names = record->kind >= KIND_COMPARISON};

	keep_repeats_working(record);
	hide_program_arguments(record);
	drop_excerpts(record);
	each_text(record, hide_repeated_program, &redactor);
	add_expected_hosts(&redactor, &record->argv);
	if (record->comparison)
		add_unread_paths(&redactor, record);
	each_text(record, add_secret_member, &redactor);
	each_text(record, hide_in_text, &redactor);
	redactor.pseudonyms = pseudonyms_of(&redactor.names);
	redactor.is_second_pass = true;
	each_text(record, hide_in_text, &redactor);
	name_index_free(&redactor.secrets);
	name_index_free(&redactor.numbers);
	texts_free(&redactor.names);
	texts_free(&redactor.pseudonyms);
}
