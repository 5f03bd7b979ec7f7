/* No output overwrites another file of the run, and no earlier run's file seems to be this one's.
 */
#include "support/program.h"

#define LAUNCH "--entry scale --block 32 --arg random:128:f32 --arg f32:0.7"
#define KERNEL "--ptx k.ptx " LAUNCH
#define PROBE "probe --jit-opt 0 " KERNEL
#define FUZZ "fuzz --seed 5 --programs 32"
#define EARLIER "gpumemstress-earlier"

static void shell(const char *command)
{
	assert_status(run_shell("", "%s", command), 0);
}

static void copy_kernel(void)
{
	shell(kept("cp '%s' k.ptx", source_path("tests/probe/kernels.ptx")));
}

static void assert_holds(const char *folder, const char *names)
{
	ck_assert_str_eq(run_shell("", "cd %s && LC_ALL=C ls -A | paste -sd' '", folder).out,
			 kept("%s\n", names));
}

/* Each has lim.txt and k.ptx, after which the first command makes its other files. */
static const struct {
	const char *setup;
	const char *arguments;
} clashes[] = {
	{":", "check --require @lim.txt -o lim.txt"},
	{"mkdir d", "bench -o d/../lim.txt --require=@./lim.txt"},
	{"ln -s lim.txt x.json", "stress --passes 1 --require @lim.txt -o x.json"},
	{"ln lim.txt x.json", "drivers --require @lim.txt -o x.json"},
	{":", "check --require @/dev/stdin -o lim.txt <lim.txt"},
	{":", "report run.json --require @lim.txt -o lim.txt"},
	{":", "compare --fleet . --require @lim.txt -o lim.txt"},
	{"ln -s k.ptx x.txt", "doctor " KERNEL " -o x.txt"},
	{"mv k.ptx k.txt", "probe --ptx - " LAUNCH " -o k.txt <k.txt"},
	{"cp /bin/true ptxas; ln -s ptxas x.txt", FUZZ " --ptxas ./ptxas -o x.txt"},

	{":", "check -o x.json -o ./x.json"},
	{"ln -s x.json x.txt", "check -o x.txt -o x.json"},
	{"mkdir d; ln -s d e", "check -o d/x.json -o e/x.json"},

	{"mv lim.txt gpu0-arg1.bin", PROBE " --require @gpu0-arg1.bin --save-outputs ."},
	{"mkdir d; ln -s ../k.ptx d/gpu0-arg1.bin", PROBE " --save-outputs d"},
	{"mkdir d; ln k.ptx d/gpu3-arg2-differs.bin", PROBE " --save-outputs d"},
	{"ln -s d/gpu0-arg1.bin x.json", PROBE " --save-outputs ./d/ -o x.json"},
	{"ln -s x.json gpu0-arg1.bin", PROBE " --save-outputs . -o x.json"},
	{":", PROBE " --save-outputs x.json -o x.json"},
	{"mkdir " EARLIER "; touch gpu0-arg1.bin; cp lim.txt " EARLIER "/gpu0-arg1.bin",
	 PROBE " --save-outputs . --require @" EARLIER "/gpu0-arg1.bin"},

	{":", FUZZ " --save bugs -o bugs/xor/report.txt"},
	{"ln -s bugs/xor/kernel.ptx x.txt", FUZZ " --save bugs -o x.txt"},
	{"GPUSIM=\"$GPUSIM miscompile=4:xor\" gpumemstress " FUZZ " --save .; mv lim.txt xor",
	 FUZZ " --save . --require @xor/lim.txt"},
};

START_TEST(no_output_overwrites_another_file_of_the_run)
{
	const char *const snapshot = "find . -mindepth 1 -printf '%p %y %l %s %T@\\n' | sort";

	shell(kept("mkdir w && cd w && cp '%s' k.ptx && echo 'memory>=4K' >lim.txt && { %s; }",
		   source_path("tests/probe/kernels.ptx"), clashes[_i].setup));

	const struct run before = run_shell("", "cd w && %s", snapshot);
	const struct run run = run_shell("", "cd w && gpumemstress %s", clashes[_i].arguments);

	assert_status(run, 64);
	assert_contains(run.err, "would overwrite");
	ck_assert_str_eq(run_shell("", "cd w && %s", snapshot).out, before.out);
}
END_TEST

static const char *const neighbours[] = {
	"check -o x.json -o x.json -o x.txt",
	PROBE " --save-outputs new -o new/x.json",
	PROBE " --save-outputs . --require @gpu-arg-limits.bin",
	FUZZ " --save new -o new/x.json",
	FUZZ " --save . -o logs/report.txt",
};

START_TEST(files_may_share_a_folder)
{
	copy_kernel();
	shell("mkdir logs; echo 'memory>=4K' >gpu-arg-limits.bin");
	assert_status(run_program("", "%s", neighbours[_i]), 0);
}
END_TEST

#define OTHERS "gpu0-arg1.bin.bak gpu00-arg1.bin"

static const struct {
	const char *machine;
	const char *arguments;
	int status;
	const char *saved;
} later_runs[] = {
	{"", PROBE, 0, "gpu0-arg1.bin "},
	{"gpus=0", PROBE, 2, ""},
	{"", "probe --ptx none.ptx --block 1", 2, ""},
	{"", PROBE " -o none/x.json", 2, ""},
	{"gpus=0", "doctor " KERNEL, 2, ""},
};

START_TEST(earlier_buffers_are_moved_aside)
{
	copy_kernel();
	assert_status(run_program("gpus=2", PROBE " --save-outputs out"), 0);
	shell("cp -r out first; cd out; touch " OTHERS);
	assert_status(run_program(later_runs[_i].machine, "%s --save-outputs out",
				  later_runs[_i].arguments),
		      later_runs[_i].status);
	assert_holds("out", kept("%s" OTHERS " " EARLIER, later_runs[_i].saved));
	shell("diff -r first out/" EARLIER);
}
END_TEST

START_TEST(a_buffer_is_not_written_through_a_link)
{
	copy_kernel();
	shell("mkdir out; echo mine >notes; ln -s ../notes out/gpu0-arg1.bin");
	assert_status(run_program("", PROBE " --save-outputs out"), 0);
	ck_assert_str_eq(read_text("notes"), "mine\n");
	shell("test $(wc -c <out/gpu0-arg1.bin) = 128");
}
END_TEST

START_TEST(earlier_bug_reports_are_all_kept_aside)
{
	shell("mkdir -p bugs/xor; echo mine >bugs/xor/report.txt");
	for (int i = 0; i < 2; i++) {
		assert_status(run_program("miscompile=4:xor", FUZZ " --save bugs"), 1);
		assert_contains(read_text("bugs/xor.2/report.txt"), "Expected:");
	}
	assert_status(run_program("", FUZZ " --save bugs"), 0);
	assert_holds("bugs", EARLIER " xor");
	assert_holds("bugs/" EARLIER, "xor.2 xor.2.2");
	ck_assert_str_eq(read_text("bugs/xor/report.txt"), "mine\n");
}
END_TEST

TEST_MAIN(EACH(no_output_overwrites_another_file_of_the_run, clashes),
	  EACH(files_may_share_a_folder, neighbours),
	  EACH(earlier_buffers_are_moved_aside, later_runs),
	  ONCE(a_buffer_is_not_written_through_a_link),
	  ONCE(earlier_bug_reports_are_all_kept_aside))
