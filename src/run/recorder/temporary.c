/* A capture that holds the user's data only for as long as we run. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/writer.h"
#include "run/recorder/keeper.h"
#include "run/recorder/recorder.h"

static void remove_folder(const char *folder)
{
	capture_remove_files(folder);
	(void)rmdir(folder);
}

/* In a session of its own, it outlives even a SIGKILL to our whole process group. */
static _Noreturn void remove_later(const char *folder, int pipe)
{
	sigset_t all;

	(void)sigfillset(&all);
	(void)sigprocmask(SIG_SETMASK, &all, NULL);
	(void)setsid();
	close_descriptors_but(pipe, pipe);
	(void)!read(pipe, &(char){0}, 1);
	remove_folder(folder);
	_exit(EXIT_SUCCESS);
}

static bool make_folder(struct temporary_capture *temporary, struct error *error)
{
	const char *named = getenv("TMPDIR");
	const char *place = named && named[0] ? named : "/tmp";
	char *folder = text_format("%s/gpumemstress-XXXXXX", place);
	int ends[2];

	if (!mkdtemp(folder)) {
		free(folder);
		return fail(error, CODE_BAD_FILE,
			    "cannot make a folder for the capture in %s: %s. TMPDIR can name "
			    "another place",
			    place, strerror(errno));
	}
	*temporary = (struct temporary_capture){folder, -1, -1};
	if (pipe2(ends, O_CLOEXEC) == 0) {
		if ((temporary->remover = fork()) == 0)
			remove_later(folder, ends[0]);
		(void)close(ends[0]);
		temporary->pipe = ends[1];
	}
	return temporary->remover > 0 ||
	       fail(error, CODE_WORKER_DIED, "cannot start a process: %s", strerror(errno));
}

bool capture_temporarily(const struct capture_request *request, double deadline,
			 struct temporary_capture *temporary, struct error *error)
{
	struct program_result result = {0};
	const bool ok = make_folder(temporary, error) &&
			capture_program_aside(request, temporary->folder, deadline, &result, error);

	if (result.interruption)
		(void)raise(result.interruption);
	/* The program may have had a GPU fault that nobody saw. */
	return ok && (!result.is_cut_off || fail(error, CODE_WORKER_DIED,
						 "the recording stopped before the program did; "
						 "the host may be out of memory"));
}

void temporary_capture_remove(struct temporary_capture *temporary)
{
	if (!temporary->folder)
		return;
	remove_folder(temporary->folder);
	if (temporary->remover > 0 && kill(temporary->remover, SIGKILL) == 0)
		(void)waitpid(temporary->remover, NULL, 0);
	(void)close(temporary->pipe);
	free(temporary->folder);
	*temporary = (struct temporary_capture){0};
}
