#include "cli/commands/command.h"

const struct command command_info = {
	.name = "info",
	.summary = "describe this machine and its GPUs",
	.topics = TOPIC_OUTPUT | TOPIC_DEVICES | TOPIC_LIMITS,
	.kind = KIND_DESCRIPTION,
	.run = run_on_gpus,
};
