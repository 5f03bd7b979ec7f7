/* What a capture holds, and that it is enough to make each launch again. */
#include "capture/captured.h"
#include "driver/cuda_replay_api.h"

/* The program must print and end as it does alone. */
static struct run capture_sample(const char *machine, const char *options, const char *scenarios)
{
	const struct run alone = run_shell(machine, "exec %s %s", SAMPLE, scenarios);
	const struct run run =
		run_program(machine, "capture c %s -- %s %s", options, SAMPLE, scenarios);

	ck_assert_str_eq(run.out, alone.out);
	assert_status(run, alone.status);
	ck_assert(!strstr(run.err, "gpusim:") == !strstr(alone.err, "gpusim:"));
	return run;
}

static uint64_t count_of(const char *text, const char *part)
{
	uint64_t count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

/* How many of the capture's launches give the program's bits in another process. */
static uint64_t right_replays(const char *machine)
{
	const struct run run =
		run_program(machine, "probe --replay c --passes 2 --jit-opt 0 -f json");
	const json_t *kernels = at(run.json, "gpus.0.probes.kernels");
	uint64_t count = 0;

	assert_status(run, 0);
	for (size_t i = 0; i < json_array_size(kernels); i++) {
		const json_t *launches = at(json_array_get(kernels, i), "launches");

		for (size_t j = 0; j < json_array_size(launches); j++)
			count += text_equal(text_at(json_array_get(launches, j), "finding"),
					    "right");
	}
	return count;
}

static const struct {
	const char *machine, *scenario;
	uint64_t launches, buffers; /* the second of the first launch */
} complete[] = {
	{"", "chain", 6, 1},
	{"", "struct", 1, 3},
	{"", "table", 1, 5},
	{"", "constants", 1, 1},
	{"", "pinned", 2, 2},
	{"", "mapped", 1, 1},
	{"", "runtime", 1, 1},
	{"", "old-runtime", 1, 1},
	{"", "forms symbols", 3, 1},
	{"", "reload", 2, 1},
	{"", "cubin", 1, 1},
	{"", "threads", 2, 1},
	{"", "child", 2, 5},
	{"", "chain crash", 6, 1},
	{"driver=470.42.01", "struct cubin", 2, 3},
};

START_TEST(each_launch_can_be_made_again_in_another_process)
{
	capture_sample(complete[_i].machine, "", complete[_i].scenario);

	const struct capture *capture = open_capture("c");
	uint64_t buffers = 0;

	ck_assert_uint_eq(capture->launches.count, complete[_i].launches);
	LIST_EACH(const struct launch_region, region, capture->launches.items[0].regions)
		buffers += region->kind != LAUNCH_VARIABLE;
	ck_assert_uint_eq(buffers, complete[_i].buffers);
	LIST_EACH(const struct kernel_launch, launch, capture->launches)
		ck_assert_uint_eq(launch->doubts, 0);
	ck_assert_uint_eq(right_replays("seed=5"), complete[_i].launches);
}
END_TEST

START_TEST(a_launch_is_described)
{
	capture_sample("capability=8:6 sms=6", "", "forms reload pinned");

	struct capture *capture = open_capture("c");
	struct kernel_launch *launches = capture->launches.items, *fill = &launches[0];
	uint32_t words[256];

	ck_assert(fill->grid.x == 8 && fill->block.x == 32 && fill->block.z == 1 &&
		  fill->shared_bytes == 9000);
	ck_assert(fill->gpu.architecture == 86 && fill->gpu.multiprocessors == 6 &&
		  fill->gpu.cuda_version == 13000);
	ck_assert_str_eq(fill->gpu.uuid,
			 text_at(run_program("", "info -f json").json, "gpus.0.uuid"));
	ck_assert(fill->attributes.items[0].id == LAUNCH_CLUSTER &&
		  fill->attributes.items[0].z == 1);
	ck_assert(fill->function_attributes.items[0].id == FUNCTION_MAX_DYNAMIC_SHARED &&
		  fill->function_attributes.items[0].x == 9000);
	ck_assert(launches[2].order == 2 &&
		  launches[2].attributes.items[0].id == LAUNCH_COOPERATIVE);
	ck_assert(launches[3].jit_options.items[0].id == JIT_LEVEL &&
		  launches[3].jit_options.items[0].x == 0);
	ck_assert(launches[3].kernel != launches[4].kernel);
	ck_assert(capture->end == END_EXITED && capture->status == 0);
	ck_assert_str_eq(capture->command.items[1], "forms");

	const struct launch_region *buffer = &fill->regions.items[fill->regions.count - 1];

	ck_assert(capture_load(capture, fill, &(struct error){0}));
	ck_assert_str_eq(fill->code.bytes, read_text(source_path("tests/capture/kernels.ptx")));
	ck_assert_mem_eq(fill->parameters.bytes, &buffer->address, sizeof(buffer->address));
	ck_assert(launch_read(fill, buffer, 0, sizeof(words), words, &(struct error){0}));
	ck_assert_uint_eq(words[255], 8 + 255);
	for (uint32_t i = 0; i < 256; i++)
		words[i] = 2 + 4 * i;
	ck_assert(digest_equal(buffer->chunks[0].after, digest_of(words, sizeof(words))));
}
END_TEST

START_TEST(a_few_repetitions_are_saved_and_equal_data_once)
{
	const struct run run = capture_sample("", "", "chain");

	assert_contains(run.err, "saved 6 launches of 2 kernels in c");

	const struct capture *capture = open_capture("c");
	const struct kernel_launch *launches = capture->launches.items;

	ck_assert(launches[0].repetition == 1 && launches[2].repetition == 4 &&
		  launches[4].repetition == 16);
	ck_assert_uint_eq(launches[5].order, 31);
	ck_assert(capture->kernels.items[1].launches == 20 && capture->kernels.items[1].saved == 3);
	/* The code, and eight contents of a buffer where six launches have nine buffers. */
	ck_assert_uint_lt(capture->data_size, launches[0].stored_code.size + 9 * KIB + 512);
	ck_assert_uint_eq(launches[5].stored_code.offset, launches[0].stored_code.offset);
}
END_TEST

static const struct {
	const char *machine, *options, *scenario, *message;
	uint64_t saved;
} partly[] = {
	{"", "--kernel 'scale<3>'", "chain", "left out fill: --kernel does not match it", 3},
	{"", "--kernel 'f*l' --kernel gath", "chain table", "left out scale<3>: --kernel", 4},
	{"", "--skip 1h", "chain", "left out fill; scale<3>: it ran before the time", 0},
	{"", "--max-size 200K", "greedy", "left out fill: its memory is more than its share", 1},
	{"", "", "managed", "left out fill: it reaches managed memory", 0},
	{"gpus=2 peers=pcie", "", "peer", "left out scale<3>: it reaches another GPU's memory", 2},
	{"", "", "graph", "left out scale<3>: it was launched inside a CUDA graph", 1},
	{"", "", "fault", "had a GPU fault (CUDA error 700) in scale<3>", 1},
	{"", "", "late-fault", "had a GPU fault (CUDA error 700) in scale<3>", 3},
	{"error=39:719", "", "chain", "(CUDA error 719); the last launch before it was scale<3>",
	 6},
	{"crash=2", "", "chain", "left out scale<3>: the program ended during the launch", 1},
	{"error=1:701", "", "table", "left out gather: the driver refused the launch", 0},
	{"call-error=cuStreamCreate:2", "", "table",
	 "left out gather: its memory could not be read", 0},
	{"", "", "symbols", "saved nothing: no kernel launch was seen", 0},
	{"", "", "close", "saved nothing", 0},
};

START_TEST(what_is_left_out_is_named)
{
	const struct run run =
		capture_sample(partly[_i].machine, partly[_i].options, partly[_i].scenario);

	assert_contains(run.err, partly[_i].message);
	ck_assert_uint_eq(open_capture("c")->launches.count, partly[_i].saved);
}
END_TEST

START_TEST(a_launch_that_faulted_is_no_result)
{
	capture_sample("", "", "fault");

	const struct capture *capture = open_capture("c");

	ck_assert(capture->launches.items[0].faulted && capture->faults.items[0].is_certain);
	ck_assert_int_eq(kernel_omission(&capture->kernels.items[0]), OMITTED_BY_FAULT);
}
END_TEST

/* The command line is saved first, and here takes all the room that is not reserved. */
START_TEST(a_full_capture_still_tells_of_a_fault)
{
	static const char command[] = "capture %s --max-size 64K -- sh -c '$0 fault' %s '%*s'";

	(void)run_program("", command, "c", SAMPLE, 0, "");

	const int used = (int)strlen(run_shell("", "head -n 2 c/index").out);
	const struct run run = run_program("", command, "d", SAMPLE, (int)(63 * KIB) - used, "");
	const struct capture *capture = open_capture("d");

	assert_contains(run.err, "had a GPU fault (CUDA error 700)");
	ck_assert(capture->unlisted_kernels == 1 && capture->end == END_EXITED);
}
END_TEST

START_TEST(a_waiting_kernel_is_dropped_and_its_neighbour_doubted)
{
	const struct run run = capture_sample("waits=1", "", "waits");
	const struct capture *capture = open_capture("c");

	assert_contains(run.err, "left out await_flag: it did not end in time");
	assert_contains(run.err, "left out fill: earlier work in its stream");
	ck_assert(capture->launches.count == 1 &&
		  capture->launches.items[0].doubts == DOUBT_CONCURRENT);
}
END_TEST

START_TEST(no_kernel_runs_twice_and_the_context_is_never_awaited)
{
	assert_status(run_shell("trace=alone", "%s chain", SAMPLE), 0);
	assert_status(run_program("trace=captured", "capture c -- %s chain", SAMPLE), 0);
	for (const char *const *call =
		     (const char *[]){" launch ", "Synchronize", "cuMemFree", "HtoD", NULL};
	     *call; call++)
		ck_assert_uint_eq(count_of(read_text("captured"), *call),
				  count_of(read_text("alone"), *call));
	/* The mode is changed and put back for each of six launches. The other 34 pass straight on.
	 */
	ck_assert_uint_eq(count_of(read_text("captured"), "cuThreadExchange"), 12);
}
END_TEST

START_TEST(of_a_huge_allocation_a_window_is_saved)
{
	const struct run run = capture_sample("mem=2G", "--max-size 64M", "pool");

	assert_contains(run.err, "only a part of a very large");

	const struct kernel_launch *launch = &open_capture("c")->launches.items[0];
	const struct launch_region *window = &launch->regions.items[launch->regions.count - 1];

	ck_assert(launch->doubts == DOUBT_PARTIAL && window->size == 2 * MIB &&
		  window->allocation_size == GIB);
	ck_assert_uint_eq(right_replays("mem=2G"), 1);
}
END_TEST

START_TEST(the_size_is_a_limit_for_many_processes_at_once)
{
	assert_status(run_program("",
				  "capture c --max-size 64K -- sh -c 'for i in 1 2 3 4 5 6; do %s "
				  "chain table forms struct pinned & done; wait'",
				  SAMPLE),
		      0);

	const struct capture *capture = open_capture("c");

	ck_assert_uint_le(strtoull(run_shell("", "cat c/* | wc -c").out, NULL, 10), 64 * KIB);
	ck_assert(capture->end == END_EXITED && capture->launches.count >= 4);
	ck_assert_uint_eq(right_replays(""), capture->launches.count);
}
END_TEST

TEST_MAIN(EACH(each_launch_can_be_made_again_in_another_process, complete),
	  ONCE(a_launch_is_described), ONCE(a_few_repetitions_are_saved_and_equal_data_once),
	  EACH(what_is_left_out_is_named, partly), ONCE(a_launch_that_faulted_is_no_result),
	  ONCE(a_full_capture_still_tells_of_a_fault),
	  ONCE(a_waiting_kernel_is_dropped_and_its_neighbour_doubted),
	  ONCE(no_kernel_runs_twice_and_the_context_is_never_awaited),
	  ONCE(of_a_huge_allocation_a_window_is_saved),
	  ONCE(the_size_is_a_limit_for_many_processes_at_once))
