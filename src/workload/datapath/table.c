/* The paths: for each its kernel, the moves in that, what a launch needs, and its test. */
#include "workload/datapath/datapath.h"
#include "workload/datapath/hooks.h"
#include "workload/datapath/tensor_maps.h"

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
	COMPUTE_MODULE(name, &name.kernel); \
	static KERNEL_OF(name, name, __VA_ARGS__)

/* Pairs of blocks reach every multiprocessor. Fours need not, but show which of two is at fault. */
#define CLUSTER_PATH(name, ...) \
	static const struct calculation name, name##_of_four; \
	COMPUTE_MODULE(name, &name.kernel, &name##_of_four.kernel); \
	static KERNEL_OF(name##_of_four, name, __VA_ARGS__, .cluster_blocks = 4); \
	static KERNEL_OF(name, name, __VA_ARGS__, .cluster_blocks = 2, .arbiter = &name##_of_four)

/* A test runs the parts that the GPU has. One that it lacks is listed as skipped, by this name. */
#define PART(name, kernel) (&(const struct arithmetic_kind){name, {&(kernel)}})

#define TEST(id, name, summary, ...) \
	DEFINE_TEST(id, name, DATAPATH_GROUP, summary, .run = datapath_run, .sweeps = 1, \
		    .needs_no_memory = true, .overwrites_memory = true, \
		    .kinds = (const struct arithmetic_kind *const[]){__VA_ARGS__, NULL}, \
		    .skip_reason = compute_skip_reason, .open = datapath_open, \
		    .close = compute_close)

PATH(async_copy, SM_UNIT_ASYNC_COPY,
     MOVES({"cp.async.ca of 16 bytes", 4}, {"cp.async.ca of 8 bytes", 2},
	   {"cp.async.ca of 4 bytes", 1}, {"cp.async.cg", 4}, {"cp.async.cg with zero fill", 4}),
     0);
TEST(datapath_async_copy, "async-copy", "words that cp.async damages on the way to shared memory",
     PART(NULL, async_copy));

PATH(tma, SM_UNIT_TMA,
     MOVES({"cp.async.bulk to shared memory", 4}, {"cp.async.bulk.tensor to shared memory", 4},
	   {"cp.async.bulk to global memory", 4}, {"cp.async.bulk.tensor to global memory", 4},
	   {"cp.reduce.async.bulk.tensor", 4}, {"cp.reduce.async.bulk", 4}),
     .scratch_bytes = 16 * COMPUTE_THREADS, .describe = describe_tma);
CLUSTER_PATH(multicast, SM_UNIT_TMA,
	     MOVES({"cp.async.bulk.multicast", 16}, {"cp.async.bulk.tensor.multicast", 16}),
	     .describe = describe_multicast);
TEST(datapath_tma, "tma", "words that TMA loads, stores, reduces or multicasts wrongly",
     PART(NULL, tma), PART("tma-multicast", multicast));

CLUSTER_PATH(cluster, SM_UNIT_CLUSTER,
	     MOVES({"st.shared::cluster", 4}, {"ld.shared::cluster", 2},
		   {"atom.shared::cluster", 2}, {"st.async", 4}, {"red.async", 1}));
TEST(datapath_cluster, "cluster", "words that are damaged between the blocks of a cluster",
     PART(NULL, cluster));

#define MATRIX_MOVES(name) \
	MOVES({name ".x4", 4}, {name ".x2", 4}, {name ".x1", 4}, {name ".x4.trans", 4}, \
	      {name ".x2.trans", 4}, {name ".x1.trans", 4})
PATH(matrix_load, SM_UNIT_MATRIX_LOAD, MATRIX_MOVES("ldmatrix"), 0);
PATH(matrix_store, SM_UNIT_MATRIX_LOAD, MATRIX_MOVES("stmatrix"), 0);
TEST(datapath_matrix_load, "matrix-load", "words that ldmatrix or stmatrix damage or misplace",
     PART(NULL, matrix_load), PART("stmatrix", matrix_store));

PATH(texture_unit, SM_UNIT_TEXTURE, MOVES({"tex.1d", 16}, {"tex.2d", 16}), .reads_textures = true);
TEST(datapath_texture, "texture", "wrong words from the texture unit", PART(NULL, texture_unit));

PATH(constant_cache, SM_UNIT_CONSTANT,
     MOVES({"ld.const with an address for each lane", 64}, {"ld.const with one address", 64},
	   {"ld.const at a fixed address", 16}),
     .variable = "bank");
TEST(datapath_constant, "constant", "wrong words from the constant caches",
     PART(NULL, constant_cache));

PATH(local_memory, SM_UNIT_LOCAL_MEMORY,
     MOVES({"st.local.v4 and ld.local", 8}, {"st.local and ld.local.v2", 8},
	   {"st.local.v2 and ld.local.v4", 8}, {"a generic st", 3}, {"a generic ld", 3}),
     .scratch_bytes = 4 * COMPUTE_THREADS);
TEST(datapath_local_memory, "local-memory", "wrong words from local memory or generic addresses",
     PART(NULL, local_memory));

PATH(shared_atomics, SM_UNIT_SHARED_ATOMICS,
     MOVES({"32-bit atom.shared", 12}, {"64-bit atom.shared", 8}, {"atom.shared.add.f32", 2},
	   {"atom.global.add.f32", 2}, {"red.shared.add by all threads", 1}),
     .scratch_bytes = 4 * COMPUTE_THREADS);
TEST(datapath_shared_atomics, "shared-atomics", "wrong atomics in shared memory, and on floats",
     PART(NULL, shared_atomics));

PATH(instruction_cache, SM_UNIT_INSTRUCTION_CACHE, MOVES({"a long run of instructions", 8}), 0);
TEST(datapath_instruction_cache, "instruction-cache",
     "wrong instructions, in code that is larger than their caches", PART(NULL, instruction_cache));

COMPUTE_MODULE(plain, &plain_loads.kernel, &plain_shared.kernel);
KERNEL_OF(plain_loads, plain, SM_UNIT_LOADS, MOVES({"ld.global"}, {"st.global and ld.global"}), 0);
KERNEL_OF(plain_shared, plain, SM_UNIT_SHARED_MEMORY, MOVES({"st.shared and ld.shared"}),
	  .shared_bytes = ALL_SHARED);

/* clang-format off */
const struct calculation *const all_paths[] = {
	&async_copy,
	&tma,
	&multicast,
	&multicast_of_four,
	&cluster,
	&cluster_of_four,
	&matrix_load,
	&matrix_store,
	&texture_unit,
	&constant_cache,
	&local_memory,
	&shared_atomics,
	&instruction_cache,
	&plain_loads,
	&plain_shared,
	NULL,
};
/* clang-format on */
