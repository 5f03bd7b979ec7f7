#include "cli/commands/command.h"

/* clang-format off */
const struct command *const commands[] = {
	&command_check,
	&command_doctor,
	&command_stress,
	&command_bench,
	&command_repro,
	&command_probe,
	&command_capture,
	&command_fuzz,
	&command_drivers,
	&command_compare,
	&command_report,
	&command_info,
	&command_list,
	NULL,
};
/* clang-format on */
