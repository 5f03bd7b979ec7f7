#include "cli/commands/command.h"

TAKE(words)
{
	return take_count(value, SMALLEST_MEMORY / 2 / WORD_BYTES, UINT64_C(1) << 40,
			  &settings->job.words, error);
}

TAKE(iterations)
{
	return take_count(value, 1, UINT64_C(1) << 48, &settings->job.passes, error);
}

static const struct option options[] = {
	{"words", 0, "N", TOPIC_OWN,
	 "64-bit words in each buffer (default: 500000, or half of --memory)", take_words},
	{"iterations", 0, "N", TOPIC_OWN, "the same as --passes (default: 500)", take_iterations},
	{NULL},
};

static const struct example examples[] = {
	{"copy one small buffer to another 500 times, and compare them", "repro"},
	{"the same in buffers too large for L2", "repro --memory 50% --iterations 20"},
	{NULL},
};

const struct command command_repro = {
	.name = "repro",
	.summary = "does a plain copy between two buffers fail, and why?",
	.topics = TOPICS_OF_A_RUN,
	.examples = examples,
	.options = options,
	.workload = WORKLOAD_REPRO,
	.untried = UNTRIED_TESTS_AND_HEAT,
	.run = run_on_gpus,
};
