/* The inside of a producer. It reads its series from standard input, and writes cubins. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "driver/ptx_compiler.h"
#include "workload/generated/producer.h"

/* SIGPROF ends the process when the time is up. */
static bool limit_cpu_time(void)
{
	return setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {HANG_SECONDS}}, NULL) == 0;
}

static bool produce(const struct ptx_compiler *compiler, const struct program_series *series,
		    struct long_program *program)
{
	struct product_header header;

	recipe_choose(&header.recipe, series->seed, series->segment_count);
	long_program_build(program, &header.recipe);

	char *ptx = long_program_ptx(program, series->level);
	const struct contents cubin =
		ptx_compile(compiler, ptx, series->architecture, series->level);

	header.cubin_bytes = cubin.size;

	const bool ok = write_all(STDOUT_FILENO, (const char *)&header, sizeof(header)) &&
			write_all(STDOUT_FILENO, cubin.bytes, cubin.size);

	free(cubin.bytes);
	free(ptx);
	return ok;
}

static bool produce_series(struct program_series series)
{
	struct ptx_compiler compiler;

	/* A crash is expected here, and should leave no core file. */
	if (setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) != 0 ||
	    signal(SIGPROF, SIG_DFL) == SIG_ERR || !ptx_compiler_open(&compiler))
		return false;

	struct long_program *program = allocate(1, sizeof(*program));
	bool ok;

	while ((ok = limit_cpu_time() && produce(&compiler, &series, program)) && series.stride)
		series.seed = program_seed(series.seed, series.stride);
	free(program);
	return ok;
}

bool run_if_producer(int argc, char **argv, int *exit_status)
{
	struct program_series series;

	if (argc != 2 || !text_equal(argv[1], ROLE_PRODUCER) || !is_socket(STDIN_FILENO))
		return false;

	const bool ok = read(STDIN_FILENO, &series, sizeof(series)) == sizeof(series) &&
			series.segment_count <= MOST_SEGMENTS && produce_series(series);

	*exit_status = ok ? EXIT_PASS : EXIT_INCONCLUSIVE;
	return true;
}
