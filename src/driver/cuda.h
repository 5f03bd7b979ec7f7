/* libcuda, loaded at run time. */
#ifndef DRIVER_CUDA_H
#define DRIVER_CUDA_H

#include "base/error.h"
#include "driver/cuda_replay_api.h"

struct cuda {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define CUDA_POINTER(ours, theirs, parameters) cuda_status(*ours) parameters;
	CUDA_FUNCTIONS(CUDA_POINTER)
	CUDA_REPLAY_FUNCTIONS(CUDA_POINTER)
	CUDA_NEWER_FUNCTIONS(CUDA_POINTER) /* each may be NULL */
#undef CUDA_POINTER
	const char *missing_for_replay; /* one of the second list that the driver lacks, or NULL */
};

/* NVIDIA's name for each member of struct cuda, for messages. */
struct cuda_symbols {
#define CUDA_SYMBOL(ours, theirs, parameters) const char *ours;
	CUDA_FUNCTIONS(CUDA_SYMBOL)
	CUDA_REPLAY_FUNCTIONS(CUDA_SYMBOL)
	CUDA_NEWER_FUNCTIONS(CUDA_SYMBOL)
#undef CUDA_SYMBOL
};
extern const struct cuda_symbols cuda_symbols;

/* Loads and initialises the driver. It stays loaded: unloading it is not safe. */
bool cuda_load(struct cuda *cuda, struct error *error);

/* True for success. Otherwise the error gets the status's class, its meaning and what to do. */
bool cuda_check(const struct cuda *cuda, cuda_status status, const char *call, struct error *error);

#define CUDA_CALL(cuda, error, function, ...) \
	cuda_check(cuda, (cuda)->function(__VA_ARGS__), cuda_symbols.function, error)

#endif
