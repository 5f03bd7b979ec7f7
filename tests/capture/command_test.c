/* The command line of capture, and that the program runs as it would alone. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "capture/captured.h"
#include "run/recorder/recorder.h"

static const struct {
	const char *arguments;
	int status;
	const char *message;
} refused[] = {
	{"capture", 64, "capture DIR -- PROGRAM"},
	{"capture c", 64, "after -- a program"},
	{"capture c true", 64, "after -- a program"},
	{"capture -- true", 64, "needs a folder"},
	{"capture . -- true", 64, ". is not empty"},
	{"capture .stdout -- true", 64, "Not a directory"},
	{"capture c --max-size 8 -- true", 64, "the minimum is 64K"},
	{"capture c --skip soon -- true", 64, "give a time"},
	{"capture c --kernel '' -- true", 64, "give a part of a kernel's name"},
	{"capture c -f json -- true", 64, "standard output is the program's"},
	{"check --kernel x", 64, "check does not take --kernel"},
	{"capture no/such -- true", 2, "cannot write to the folder no/such"},
	{"capture c -- no-such-program", 127, "cannot run no-such-program: No such file"},
	{"capture c -- /", 126, "cannot run /"},
};

START_TEST(mistakes_are_named_and_leave_the_folder_usable)
{
	const struct run run = run_program("", "%s", refused[_i].arguments);

	assert_status(run, refused[_i].status);
	assert_contains(run.err, refused[_i].message);
	assert_status(run_program("", "capture c -- true"), 0);
}
END_TEST

START_TEST(arguments_streams_and_status_are_the_programs)
{
	const struct run run = run_shell(
		"",
		"echo in | gpumemstress capture c -- sh -c "
		"'cat; echo \"$@\"; echo 3 >&3; echo err >&2; exit 42' sh --help -- -f '' 3>&1");

	assert_status(run, 42);
	ck_assert_str_eq(run.out, "in\n--help -- -f \n3\n");
	ck_assert(text_starts(run.err, "err\ngpumemstress: "));
	ck_assert_uint_eq(open_capture("c")->status, 42);
}
END_TEST

START_TEST(signal_settings_and_descriptors_are_inherited_unchanged)
{
	const char *look = "sh -c 'grep -E \"^Sig(Blk|Ign)\" /proc/self/status; ls /proc/self/fd'";

	for (const char *const *setup = (const char *[]){":", "trap '' PIPE INT HUP", NULL}; *setup;
	     setup++)
		ck_assert_str_eq(
			run_shell("", "rm -rf c; %s; gpumemstress capture c -- %s", *setup, look)
				.out,
			run_shell("", "%s; %s", *setup, look).out);
}
END_TEST

START_TEST(the_folder_is_private)
{
	struct stat status;

	assert_status(run_shell("", "umask 0; mkdir c; gpumemstress capture c -- true"), 0);
	for (const char *const *path = (const char *[]){"c", "c/index", "c/data", NULL}; *path;
	     path++)
		ck_assert(stat(*path, &status) == 0 && (status.st_mode & 077) == 0);
}
END_TEST

START_TEST(the_library_needs_only_libc_and_follows_the_users_own)
{
	const struct run run =
		run_program("", "capture c -- sh -c 'LD_PRELOAD= LD_TRACE_LOADED_OBJECTS=1 sh; "
				"echo; LD_TRACE_LOADED_OBJECTS=1 sh'");
	const struct run own = run_shell(
		"",
		"export ASAN_OPTIONS=\"$ASAN_OPTIONS:verify_asan_link_order=0\"; "
		"LD_PRELOAD=libm.so.6 gpumemstress capture d -- sh -c 'echo $LD_PRELOAD; %s table'",
		SAMPLE);

	assert_contains(run.out, "/proc/");
	for (const char *const *other = (const char *[]){"san", "jansson", "zstd", "cuda", NULL};
	     *other; other++)
		assert_lacks(run.out, *other);
	ck_assert(text_starts(own.out, "libm.so.6:/proc/"));
	ck_assert_uint_eq(open_capture("d")->launches.count, 1);
}
END_TEST

static struct run start_staying(void)
{
	const struct run run = start_program("", "capture c -- %s stay", SAMPLE);

	await_text(".stdout", "staying");
	return run;
}

START_TEST(a_signal_to_us_ends_the_program_and_then_us)
{
	const struct run run = start_staying();
	int status;

	ck_assert(kill(run.pid, SIGTERM) == 0 && waitpid(run.pid, &status, 0) == run.pid);
	ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);

	const struct capture *capture = open_capture("c");

	ck_assert(capture->end == END_SIGNALLED && capture->status == SIGTERM &&
		  capture->launches.count == 1);
}
END_TEST

/* Real-time signals are queued, so one that came twice would show. */
START_TEST(a_signal_to_the_group_reaches_the_program_once)
{
	struct run run = start_program(
		"",
		"capture c -- bash -c 'trap \"echo got\" RTMIN; trap \"echo last; exit\" RTMAX; "
		"echo ready; while :; do :; done'");

	await_text(".stdout", "ready");
	ck_assert_int_eq(kill(-run.pid, SIGRTMIN), 0);
	await_text(".stdout", "got");
	ck_assert_int_eq(kill(run.pid, SIGRTMAX), 0);
	finish_program(&run);
	ck_assert_str_eq(run.out, "ready\ngot\nlast\n");
}
END_TEST

START_TEST(after_a_kill_the_capture_opens_with_what_was_saved)
{
	struct run run = start_staying();

	ck_assert_int_eq(kill(-run.pid, SIGKILL), 0);
	finish_program(&run);

	const struct capture *capture = open_capture("c");

	ck_assert(capture->end == END_UNKNOWN && capture->launches.count == 1);
}
END_TEST

START_TEST(a_child_that_outlives_us_goes_on_undisturbed)
{
	assert_status(run_program("",
				  "capture c -- sh -c '(until [ -e go ]; do sleep 0.02; done; %s "
				  "table; echo ended) >late 2>&1 &'",
				  SAMPLE),
		      0);
	write_text("go", "");
	await_text("late", "ended");
	ck_assert_str_eq(read_text("late"),
			 kept("%sended\n", run_shell("", "%s table", SAMPLE).out));
}
END_TEST

START_TEST(signals_to_the_job_reach_a_program_with_its_own_group)
{
	struct run run =
		start_program("", "capture c -- setsid bash -c 'trap \"echo continued\" CONT; "
				  "trap \"exit 7\" TERM; echo ready; while :; do :; done'");

	await_text(".stdout", "ready");
	ck_assert_int_eq(kill(-run.pid, SIGCONT), 0);
	await_text(".stdout", "continued");
	ck_assert_int_eq(kill(-run.pid, SIGTERM), 0);
	finish_program(&run);
	assert_status(run, 7);
}
END_TEST

START_TEST(a_pipe_is_closed_when_the_program_closes_it)
{
	assert_status(run_shell("", "gpumemstress capture c -- sh -c 'exec >&- 3>&-; until [ -e go "
				    "]; do sleep 0.02; done' 3>&1 | (cat; touch go)"),
		      0);
}
END_TEST

START_TEST(a_capture_that_cannot_begin_leaves_nothing)
{
	assert_status(run_program("", "capture c -- no-such-program"), 127);
	ck_assert_int_ne(access("c", F_OK), 0);
	assert_status(run_shell("", "mkdir c; ulimit -f 0; gpumemstress capture c -- true"), 2);
	ck_assert_int_eq(rmdir("c"), 0);
}
END_TEST

/* The server is the keeper's sibling, and has begun once a launch has been saved. */
#define KILL_SERVER \
	"%s table; kill -KILL $(grep -ls \"(capture-server) . $(cut -d\" \" -f4 " \
	"/proc/$PPID/stat) \" /proc/[0-9]*/stat | cut -d/ -f3)"

START_TEST(the_program_runs_on_if_the_recording_dies)
{
	const struct run run = run_program(
		"", "capture c -- sh -c '" KILL_SERVER "; %s threads && exit 42'", SAMPLE, SAMPLE);
	const struct run probe = run_program("", "probe -- sh -c '" KILL_SERVER "'", SAMPLE);

	assert_status(run, 42);
	assert_contains(run.err, "the recording stopped before the program did");
	assert_contains(run_program("", "probe --replay c").out, "followed");
	assert_status(probe, 2);
	assert_contains(probe.err, "the recording stopped");
}
END_TEST

static const char *const losing[] = {
	"$0 table close",
	"$0 stay >out & echo $! >pid; until [ -s out ]; do sleep 0.02; done",
};

START_TEST(a_process_that_is_no_longer_followed_is_counted)
{
	const struct run run = run_shell(
		"", "gpumemstress capture c -- sh -c '%s' %s; [ ! -e pid ] || kill $(cat pid)",
		losing[_i], SAMPLE);

	assert_contains(run.err, "the later launches of 1 process that");
	assert_contains(run_program("", "probe --replay c").out, "followed");

	const struct run whole = run_program("", "capture d -- %s child", SAMPLE);

	assert_lacks(whole.err, "later launches");
}
END_TEST

/* Such a process says so and hangs up at once, at any point of the recorder's work. */
START_TEST(each_of_many_lost_processes_is_counted)
{
	const struct run run = run_shell("",
					 "gpumemstress capture c -- sh -c 'for i in $(seq 40); do "
					 "$0 table close & done; wait' %s",
					 SAMPLE);

	assert_contains(run.err, "the later launches of 40 processes");
}
END_TEST

START_TEST(a_pattern_need_not_cover_template_arguments)
{
	const struct run run =
		run_program("", "capture c --kernel '*ale' -- %s threads child", SAMPLE);

	assert_contains(run.err, "of 1 of the 3 kernels");
}
END_TEST

static struct capture_request request_for(const char *script)
{
	struct capture_request request = {0};

	texts_add(&request.command, "sh");
	texts_add(&request.command, "-c");
	texts_add(&request.command, "%s", script);
	ck_assert(mkdir("tmp", 0700) == 0 && setenv("TMPDIR", "tmp", 1) == 0);
	return request;
}

START_TEST(a_temporary_capture_keeps_to_its_deadline_and_goes)
{
	struct capture_request request =
		request_for("[ /dev/stdout -ef /dev/stderr ] && exec sleep 300");
	struct temporary_capture temporary = {0};

	ck_assert(freopen("out", "w", stdout));
	ck_assert(capture_temporarily(&request, clock_now() + 0.5, &temporary, &(struct error){0}));
	ck_assert(open_capture(temporary.folder)->end == END_SIGNALLED);
	ck_assert_int_ne(rmdir("tmp"), 0);
	temporary_capture_remove(&temporary);
	ck_assert_int_eq(rmdir("tmp"), 0);
	capture_request_free(&request);
}
END_TEST

START_TEST(a_temporary_capture_goes_even_if_we_are_killed)
{
	struct capture_request request = request_for("echo running >state; exec sleep 300");
	const pid_t pid = fork();

	if (pid == 0)
		_exit(setpgid(0, 0) == 0 &&
		      capture_temporarily(&request, NAN, &(struct temporary_capture){0},
					  &(struct error){0}));
	await_text("state", "running");
	ck_assert(kill(-pid, SIGKILL) == 0 && waitpid(pid, NULL, 0) == pid);
	for (const double until = clock_now() + 60; rmdir("tmp") != 0; clock_sleep(0.02))
		ck_assert(clock_now() < until);
	capture_request_free(&request);
}
END_TEST

TEST_MAIN(EACH(mistakes_are_named_and_leave_the_folder_usable, refused),
	  ONCE(arguments_streams_and_status_are_the_programs),
	  ONCE(signal_settings_and_descriptors_are_inherited_unchanged),
	  ONCE(the_folder_is_private), ONCE(the_library_needs_only_libc_and_follows_the_users_own),
	  ONCE(a_signal_to_us_ends_the_program_and_then_us),
	  ONCE(a_signal_to_the_group_reaches_the_program_once),
	  ONCE(after_a_kill_the_capture_opens_with_what_was_saved),
	  ONCE(a_child_that_outlives_us_goes_on_undisturbed),
	  ONCE(signals_to_the_job_reach_a_program_with_its_own_group),
	  ONCE(a_pipe_is_closed_when_the_program_closes_it),
	  ONCE(a_capture_that_cannot_begin_leaves_nothing),
	  ONCE(the_program_runs_on_if_the_recording_dies),
	  EACH(a_process_that_is_no_longer_followed_is_counted, losing),
	  ONCE(each_of_many_lost_processes_is_counted),
	  ONCE(a_pattern_need_not_cover_template_arguments),
	  ONCE(a_temporary_capture_keeps_to_its_deadline_and_goes),
	  ONCE(a_temporary_capture_goes_even_if_we_are_killed))
