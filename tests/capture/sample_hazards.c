/* What a capture could disturb, and the ways in which a program can end. */
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/sample.h"

static void fill_and_print(const struct sample *sample, const char *label)
{
	cuda_address buffer = sample_buffer(0);

	sample_launch(sample_kernel(sample, "fill"), NULL, (void *[]){&buffer, &(uint32_t){5}});
	sample_print(label, buffer);
}

static void *in_thread(void *argument)
{
	const struct sample *sample = argument;
	cuda_stream stream;

	MUST(cuCtxSetCurrent(sample->context));
	MUST(cuStreamCreate(&stream, STREAM_NON_BLOCKING));

	cuda_address buffer = sample_buffer(40);

	sample_launch(sample_kernel(sample, SCALE), stream, (void *[]){&buffer, &buffer});
	sample_print("thread", buffer);
	MUST(cuStreamDestroy_v2(stream));
	return NULL;
}

/* One after another, as the simulator requires. */
static void threads(struct sample *sample)
{
	pthread_t thread;

	for (int i = 0; i < 4; i++)
		MUST(pthread_create(&thread, NULL, in_thread, sample) != 0 ||
		     pthread_join(thread, NULL) != 0);
	MUST(cuCtxSetCurrent(sample->context));
}

/* One child only exits, and one becomes this program again. */
static void child(struct sample *sample)
{
	int status;

	for (int i = 0; i < 2; i++) {
		const pid_t pid = fork();

		if (pid == 0 && i == 1)
			execl(sample->program, sample->program, "table", (char *)NULL);
		if (pid == 0)
			_exit(i);
		MUST(waitpid(pid, &status, 0) != pid || status != 0);
	}
	fill_and_print(sample, "parent");
}

static void crash(struct sample *sample)
{
	(void)sample;
	MUST(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) != 0 ||
	     signal(SIGSEGV, SIG_DFL) == SIG_ERR || raise(SIGSEGV) != 0);
}

static void stay(struct sample *sample)
{
	fill_and_print(sample, "staying");
	for (;;)
		pause();
}

static void fault_after(const struct sample *sample, int good_launches)
{
	cuda_address buffer = sample_buffer(0), nowhere = buffer + (1 << 20);

	for (int i = 0; i < good_launches; i++)
		sample_launch(sample_kernel(sample, SCALE), NULL, (void *[]){&buffer, &buffer});
	MUST(cuStreamSynchronize(NULL));
	sample_launch(sample_kernel(sample, SCALE), NULL, (void *[]){&buffer, &nowhere});
	sample_print("fault", buffer);
}

static void fault(struct sample *sample)
{
	fault_after(sample, 0);
}

static void late_fault(struct sample *sample)
{
	fault_after(sample, 30);
}

/*
 * A kernel waits for the host, while another runs in a second stream and a third queues behind it.
 * On the simulator, waits=N must name its launch.
 */
static void waits(struct sample *sample)
{
	cuda_address buffer = sample_buffer(0), other = sample_buffer(1);
	cuda_stream streams[2];
	void *flag;

	MUST(cuMemHostAlloc(&flag, sizeof(uint32_t), HOST_ALLOC_MAPPED));
	*(volatile uint32_t *)flag = 0;
	MUST(cuStreamCreate(&streams[0], STREAM_NON_BLOCKING));
	MUST(cuStreamCreate(&streams[1], STREAM_NON_BLOCKING));

	cuda_function scale = sample_kernel(sample, SCALE), fill = sample_kernel(sample, "fill");

	sample_launch_one_thread(sample_kernel(sample, "await_flag"), streams[0],
				 (void *[]){&flag});
	sample_launch(fill, streams[0], (void *[]){&buffer, &(uint32_t){5}});
	sample_launch(scale, streams[1], (void *[]){&other, &other});
	*(volatile uint32_t *)flag = 1;
	sample_print("waits", buffer);
}

static void graph(struct sample *sample)
{
	cuda_address buffer = sample_buffer(0);
	cuda_stream stream, other;

	MUST(cuStreamCreate(&stream, STREAM_NON_BLOCKING));
	MUST(cuStreamCreate(&other, STREAM_NON_BLOCKING));
	MUST(cuStreamBeginCapture_v2(stream, 0));
	sample_launch(sample_kernel(sample, SCALE), stream, (void *[]){&buffer, &buffer});
	sample_launch(sample_kernel(sample, "fill"), other, (void *[]){&buffer, &(uint32_t){5}});
	MUST(cuStreamEndCapture(stream, &(cuda_graph){NULL}));
	sample_print("graph", buffer);
}

/* As a daemon does. Nothing of the capture's may then be written to the program's own files. */
static void close_all(struct sample *sample)
{
	FILE *own[8];

	for (int descriptor = 3; descriptor < 100; descriptor++)
		(void)close(descriptor);
	for (size_t i = 0; i < 8; i++)
		MUST(!(own[i] = tmpfile()));
	fill_and_print(sample, "closed");
	for (size_t i = 0; i < 8; i++)
		MUST(lseek(fileno(own[i]), 0, SEEK_END) != 0 || fclose(own[i]) != 0);
}

const struct scenario hazard_scenarios[] = {
	{"threads", threads}, {"child", child},
	{"crash", crash},     {"stay", stay},
	{"fault", fault},     {"late-fault", late_fault},
	{"waits", waits},     {"graph", graph},
	{"close", close_all}, {NULL},
};
