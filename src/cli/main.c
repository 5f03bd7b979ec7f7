#include <errno.h>
#include <string.h>

#include "cli/commands/command.h"
#include "cli/deliver.h"
#include "cli/options/parser.h"
#include "run/roles.h"
#include "run/signals.h"

static int run_command_line(struct settings *settings, int argc, char **argv)
{
	struct error error = {0};

	if (!settings_parse(settings, argc, argv, &error)) {
		print_error("%s", error.reason);
		return format_exit_status(settings->format, VERDICT_NONE);
	}
	if (!signals_prepare(settings->command && settings->command->topics & TOPIC_DEVICES)) {
		print_error("cannot handle signals: %s", strerror(errno));
		return format_exit_status(settings->format, VERDICT_INCONCLUSIVE);
	}
	if (settings->wants_help)
		return show_help(settings);
	if (settings->wants_version || !settings->command)
		return show_version();
	return settings->command->run(settings);
}

int main(int argc, char **argv)
{
	struct settings settings;
	int status;

	if (run_if_child(argc, argv, &status))
		return status;
	settings_init(&settings);
	status = run_command_line(&settings, argc, argv);
	settings_free(&settings);
	return status;
}
