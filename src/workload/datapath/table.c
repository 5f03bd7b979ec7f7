/* The paths: for each its kernel, the moves in that, what a launch needs, and its test. */
#include "workload/datapath/datapath.h"
#include "workload/datapath/hooks.h"

#define MODULE(name, ...) \
	extern const char ptx_##name[]; \
	static const struct module module_##name = {ptx_##name, KERNELS(__VA_ARGS__), \
						    .has_no_sink = true}

/* Each is an instruction, and the words that a thread checks, in the order of the kernel. */
#define MOVES(...) ((const struct path_move[]){__VA_ARGS__, {NULL}})

/* The last arguments are members of struct path. */
#define KERNEL_OF(name, module, sm_unit, list, ...) \
	const struct calculation name = {{&module_##module, #name, COMPUTE_THREADS}, \
					 &(const struct reference){sm_unit, .moves = (list)}, \
					 .path = &(const struct path){__VA_ARGS__}}

/* A kernel that has a module to itself, of the same name. */
#define PATH(name, ...) \
	static const struct calculation name; \
	MODULE(name, &name.kernel); \
	static KERNEL_OF(name, name, __VA_ARGS__)

/* A test runs the parts that the GPU has. One that it lacks is listed as skipped, by this name. */
#define PART(name, kernel) (&(const struct arithmetic_kind){name, {&(kernel)}})

#define TEST(id, name, summary, ...) \
	DEFINE_TEST(id, name, DATAPATH_GROUP, summary, .run = datapath_run, .sweeps = 1, \
		    .needs_no_memory = true, \
		    .kinds = (const struct arithmetic_kind *const[]){__VA_ARGS__, NULL}, \
		    .skip_reason = compute_skip_reason, .open = datapath_open, \
		    .close = compute_close)

PATH(async_copy, SM_UNIT_ASYNC_COPY,
     MOVES({"cp.async.ca of 16 bytes", 4}, {"cp.async.ca of 8 bytes", 2},
	   {"cp.async.ca of 4 bytes", 1}, {"cp.async.cg", 4}, {"cp.async.cg with zero fill", 4}),
     0);
TEST(datapath_async_copy, "async-copy", "words that cp.async damages on the way to shared memory",
     PART(NULL, async_copy));

MODULE(plain, &plain_loads.kernel, &plain_shared.kernel);
KERNEL_OF(plain_loads, plain, SM_UNIT_LOADS, MOVES({"ld.global"}, {"st.global and ld.global"}), 0);
KERNEL_OF(plain_shared, plain, SM_UNIT_SHARED_MEMORY, MOVES({"st.shared and ld.shared"}),
	  .shared_bytes = ALL_SHARED);

const struct calculation *const all_paths[] = {
	&async_copy,
	&plain_loads,
	&plain_shared,
	NULL,
};
