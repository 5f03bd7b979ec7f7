#include "cli/capture_summary.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "cli/commands/command.h"
#include "cli/deliver.h"

/* As a shell gives them. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNALLED = 128 };

static bool is_new_or_empty(const char *path, struct error *error)
{
	DIR *folder = opendir(path);
	const struct dirent *entry;

	if (!folder)
		return errno == ENOENT ||
		       refuse(error, "cannot capture into %s: %s", path, strerror(errno));
	while ((entry = readdir(folder)) &&
	       (text_equal(entry->d_name, ".") || text_equal(entry->d_name, "..")))
		;

	const bool is_empty = !entry;

	(void)closedir(folder);
	return is_empty ||
	       refuse(error, "%s is not empty; capture needs a new or empty folder", path);
}

static bool validate(struct settings *settings, struct error *error)
{
	if (settings->arguments.count != 1 || settings->capture.command.count == 0 ||
	    !settings->arguments.items[0][0])
		return refuse(error, "capture needs a folder, and after -- a program: capture DIR "
				     "-- PROGRAM [ARG]...");
	if (settings->format != &format_text)
		return refuse(error,
			      "capture has no --format, since standard output is the program's");
	return is_new_or_empty(settings->arguments.items[0], error);
}

/* Our caller sees the signal that ended the program. A core of ours could overwrite the program's.
 */
static int end_like(int wait_status)
{
	if (WIFEXITED(wait_status))
		return WEXITSTATUS(wait_status);

	const int number = WTERMSIG(wait_status);
	sigset_t only;

	(void)prctl(PR_SET_DUMPABLE, 0);
	(void)signal(number, SIG_DFL);
	if (sigemptyset(&only) == 0 && sigaddset(&only, number) == 0)
		(void)sigprocmask(SIG_UNBLOCK, &only, NULL);
	(void)raise(number);
	return EXIT_SIGNALLED + number;
}

static int run(const struct settings *settings)
{
	const char *folder = settings->arguments.items[0];
	struct program_result result;
	struct capture capture;
	struct error error = {0};

	if (!capture_program(&settings->capture, folder, &result, &error)) {
		print_error("%s", error.reason);
		if (result.start_error)
			return result.start_error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
		return EXIT_INCONCLUSIVE;
	}
	if (capture_open(folder, &capture, &error))
		tell_capture(&capture);
	else
		print_error("%s", error.reason);
	capture_close(&capture);
	return end_like(result.wait_status);
}

static const struct example examples[] = {
	{"save the launches of your own program", "capture launches -- ./my-program input.dat"},
	{"only some kernels, after the program has warmed up",
	 "capture launches --kernel gemm --skip 2m -- python train.py"},
	{NULL},
};

const struct command command_capture = {
	.name = "capture",
	.arguments = "DIR -- PROGRAM [ARG]...",
	.summary = "run a program, and save its kernel launches",
	.topics = TOPIC_PROGRAM,
	.examples = examples,
	.validate = validate,
	.run = run,
};
