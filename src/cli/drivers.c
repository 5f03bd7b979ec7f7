#include "cli/command.h"

static bool validate(struct settings *settings, struct error *error)
{
	return refuse(error, "%s is not built yet", settings->command->name);
}

const struct command command_drivers = {
	.name = "drivers",
	.summary = "does the answer change with the driver?",
	.validate = validate,
};
