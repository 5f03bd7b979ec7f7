#include "cli/command.h"

static bool validate(struct settings *settings, struct error *error)
{
	return refuse(error, "%s is not built yet", settings->command->name);
}

const struct command command_compare = {
	.name = "compare",
	.summary = "what changed? which GPU is the odd one?",
	.validate = validate,
};
