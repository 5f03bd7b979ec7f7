/* What a person at a terminal sees, and a log does not. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "support/program.h"

struct terminal {
	int master;
	const char *path;
	char *screen;
};

static struct terminal open_terminal(void)
{
	const int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);

	ck_assert(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
	ck_assert(setenv("TERM", "xterm", 1) == 0);
	/* Held open, so that reads wait for the program and do not fail before it has started. */
	ck_assert_int_ge(open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC), 0);
	return (struct terminal){master, kept("%s", ptsname(master)), kept("%s", "")};
}

static void await_on(struct terminal *terminal, const char *text)
{
	char part[4096];

	while (!strstr(terminal->screen, text)) {
		const ssize_t length = read(terminal->master, part, sizeof(part));

		ck_assert_int_gt(length, 0);
		terminal->screen = kept("%s%.*s", terminal->screen, (int)length, part);
	}
}

START_TEST(colour_only_on_a_terminal_and_never_with_no_color)
{
	struct terminal coloured = open_terminal();
	struct terminal plain = open_terminal();

	ck_assert_int_eq(run_shell("", "gpumemstress -o run.txt >%s", coloured.path).status, 0);
	ck_assert_int_eq(run_shell("", "NO_COLOR=1 gpumemstress >%s", plain.path).status, 0);
	await_on(&coloured, "every word right");
	await_on(&plain, "every word right");
	assert_contains(coloured.screen, "\033[1;32mPASS\033[0m");
	assert_lacks(plain.screen, "\033");
	assert_lacks(read_text("run.txt"), "\033");
}
END_TEST

START_TEST(stress_shows_a_live_line_for_each_gpu)
{
	struct terminal terminal = open_terminal();
	struct run run =
		start_program("gpus=2 1/temp=71", "stress --duration 1h 2>%s", terminal.path);

	await_on(&terminal, "71/77 C");
	await_on(&terminal, " left, ");
	/* The next drawing goes up two lines and clears them. */
	await_on(&terminal, "\033[2A\r\033[J");
	ck_assert_int_eq(kill(run.pid, SIGINT), 0);
	finish_program(&run);
	assert_contains(terminal.screen, "GPU 0 (SIMULATED) ");
	assert_contains(terminal.screen, " ok, 0 errors, ");
	assert_lacks(run.out, "\033");
}
END_TEST

TEST_MAIN(ONCE(colour_only_on_a_terminal_and_never_with_no_color),
	  ONCE(stress_shows_a_live_line_for_each_gpu))
