#include "cli/command.h"

static bool validate(struct settings *settings, struct error *error)
{
	return refuse(error, "%s is not built yet", settings->command->name);
}

const struct command command_probe = {
	.name = "probe",
	.summary = "does this driver's compiler make correct code?",
	.validate = validate,
};
