/* getopt_long() is not used: it accepts abbreviations, and scripts come to depend on them. */
#include "cli/options/parser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "base/clock.h"
#include "cli/commands/command.h"
#include "cli/deliver.h"
#include "cli/options/replay.h"
#include "cli/options/words.h"
#include "reference/pattern.h"

struct parser {
	struct settings *settings;
	char **rest; /* of argv */
	char **end;
	struct error *error;
	const struct command *command; /* found by a first pass over the line */
	bool applies_options;	       /* false in that pass */
};

void settings_init(struct settings *settings)
{
	*settings = (struct settings){
		.supervision = {.expected_gpus = UNKNOWN, .deadline = NAN, .stall_seconds = 10},
		.policy = {.min_gbps = NAN, .min_percent = NAN},
		.threshold_percent = 1,
		.format = &format_text,
	};
	schema_init(&job_schema, &settings->job);
}

void settings_free(struct settings *settings)
{
	LIST_EACH(struct given_option, given, settings->given)
		free(given->value);
	free(settings->given.items);
	texts_free(&settings->argv);
	texts_free(&settings->arguments);
	texts_free(&settings->inputs);
	texts_free(&settings->outputs);
	texts_free(&settings->expected_hosts);
	texts_free(&settings->supervision.devices);
	capture_request_free(&settings->capture);
	schema_free_list(&limit_schema, &settings->limits);
	free(settings->repeat);
	free(settings->findings_folder);
	schema_clear(&job_schema, &settings->job);
}

static bool in_table(const struct option *table, const struct option *option)
{
	for (; table && table->name; table++)
		if (table == option)
			return true;
	return false;
}

bool command_takes(const struct command *command, const struct option *option)
{
	return option->topic & (command->topics | TOPIC_ALWAYS) ||
	       in_table(command->options, option);
}

static const struct option *find_in(const struct option *table, const char *word,
				    struct guess *guess)
{
	for (; table && table->name; table++) {
		if (word[1] == '-' ? text_equal(word + 2, table->name) : word[1] == table->letter)
			return table;
		guess_consider(guess, table->name);
	}
	return NULL;
}

/* Other commands' options are searched last, only to give a better error message. */
static const struct option *find_option(const struct parser *parser, const char *word)
{
	struct error *error = parser->error;
	struct guess guess = {.typed = word + strspn(word, "-")};
	const struct option *option =
		find_in(parser->command ? parser->command->options : NULL, word, &guess);

	option = option ? option : find_in(common_options, word, &guess);
	for (const struct command *const *command = commands; !option && *command; command++)
		option = find_in((*command)->options, word, &guess);
	if (!option && guess.best)
		refuse(error, "unknown option %s; did you mean --%s?", word, guess.best);
	if (!option)
		refuse(error, "unknown option %s; see gpumemstress --help", word);
	return option;
}

static void append_option(char **line, const struct option *option, const char *value)
{
	text_list words = {0};

	add_option_words(&words, option->name, value);
	LIST_EACH(char *const, word, words)
		append_quoted(line, *word);
	texts_free(&words);
}

static void apply(struct parser *parser, const struct option *option, const char *value)
{
	struct settings *settings = parser->settings;
	struct error cause = {0};

	*LIST_ADD(settings->given) = (struct given_option){option, text_copy(value)};
	if (!option->take(settings, value, &cause))
		refuse(parser->error, "--%s '%s': %s", option->name, value, cause.reason);
	if (!option->not_repeated)
		append_option(&settings->repeat, option, value);
}

/* --name value, --name=value, -n value or -nvalue. */
static void parse_option(struct parser *parser, const char *word)
{
	const bool is_long = word[1] == '-';
	const size_t length = is_long ? strcspn(word, "=") : 2;
	const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
	char *name = text_head(word, length);
	const struct option *option = find_option(parser, name);

	free(name);
	if (!option)
		return;
	if (option->value && !value && parser->rest < parser->end &&
	    !text_starts(*parser->rest, "--"))
		value = *parser->rest++;
	if (option->value && !value)
		refuse(parser->error, "--%s needs a value: %s", option->name, option->value);
	else if (!option->value && value)
		refuse(parser->error, "--%s takes no value", option->name);
	else if (parser->applies_options)
		apply(parser, option, value);
}

static void parse_word(struct parser *parser, const char *word)
{
	struct settings *settings = parser->settings;
	struct guess guess = {.typed = word};

	if (settings->command) {
		texts_add(&settings->arguments, "%s", word);
		return;
	}
	if (text_equal(word, "help")) {
		settings->wants_help = true;
		return;
	}
	for (const struct command *const *command = commands; *command; command++) {
		if (text_equal(word, (*command)->name))
			settings->command = *command;
		guess_consider(&guess, (*command)->name);
	}
	if (!settings->command && guess.best)
		refuse(parser->error, "unknown command %s; did you mean %s?", word, guess.best);
	if (!settings->command)
		refuse(parser->error, "unknown command %s; see gpumemstress --help", word);
}

static uint64_t fresh_seed(void)
{
	uint64_t seed;

	if (getrandom(&seed, sizeof(seed), GRND_NONBLOCK) != (ssize_t)sizeof(seed))
		seed = scramble((uint64_t)(clock_now() * 1e9));
	return seed;
}

static void check_combination(struct parser *parser)
{
	struct settings *settings = parser->settings;
	const struct command *command = settings->command;
	const struct job *job = &settings->job;

	LIST_EACH(const struct given_option, given, settings->given)
		if (!command_takes(command, given->option))
			refuse(parser->error, "%s does not take --%s; see gpumemstress %s --help",
			       command->name, given->option->name, command->name);
	if (command->topics & TOPIC_REPLAY)
		check_replay_options(settings, parser->error);
	if ((!command->arguments ||
	     (command->topics & TOPIC_REPLAY && command->topics & TOPIC_PROGRAM)) &&
	    settings->arguments.count > 0)
		refuse(parser->error, "%s takes no argument such as '%s'", command->name,
		       settings->arguments.items[0]);
	LIST_EACH(const struct injection, injection, job->injections) {
		if (job->memory.bytes > 0 && injection->offset >= job->memory.bytes)
			refuse(parser->error, "--inject names an offset past the end of --memory");
		if (injection->pass >= job->passes)
			refuse(parser->error,
			       "--inject names a pass after the last; they count from 0");
	}
	settings->job.workload = command->workload;
	if (!settings->has_seed)
		settings->job.seed = fresh_seed();
}

static void parse_line(struct parser *parser)
{
	bool options_ended = false;

	while (parser->rest < parser->end) {
		const char *word = *parser->rest++;
		const struct command *command = parser->settings->command;

		if (!options_ended && text_equal(word, "--"))
			options_ended = true;
		else if (!options_ended && word[0] == '-' && word[1])
			parse_option(parser, word);
		else if (options_ended && command && command->topics & TOPIC_PROGRAM)
			texts_add(&parser->settings->capture.command, "%s", word);
		else
			parse_word(parser, word);
	}
}

/* Commands may have options of one name, and an option may stand before its command. */
static const struct command *command_named(char **words, char **end)
{
	struct settings scratch = {0};

	parse_line(&(struct parser){
		.settings = &scratch, .rest = words, .end = end, .error = &(struct error){0}});
	texts_free(&scratch.arguments);
	capture_request_free(&scratch.capture);
	return scratch.command;
}

bool settings_parse(struct settings *settings, int argc, char **argv, struct error *error)
{
	char **words = argv + (argc > 0);
	struct parser parser = {
		.settings = settings,
		.rest = words,
		.end = argv + argc,
		.error = error,
		.command = command_named(words, argv + argc),
		.applies_options = true,
	};

	for (int i = 0; i < argc; i++)
		texts_add(&settings->argv, "%s", argv[i]);
	parse_line(&parser);
	if (!settings->wants_help && !settings->wants_version && !error->reason[0]) {
		settings->command = settings->command ? settings->command : commands[0];
		check_combination(&parser);
		if (settings->command->validate)
			settings->command->validate(settings, error);
		refuse_overwriting(settings, error);
	}
	return !error->reason[0];
}
