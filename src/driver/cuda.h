/* libcuda, loaded at run time. */
#ifndef DRIVER_CUDA_H
#define DRIVER_CUDA_H

#include "base/error.h"
#include "driver/cuda_api.h"

struct cuda {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define CUDA_POINTER(ours, theirs, parameters) cuda_status(*ours) parameters;
	CUDA_FUNCTIONS(CUDA_POINTER)
#undef CUDA_POINTER
};

/* NVIDIA's name for each member of struct cuda, for messages. */
struct cuda_symbols {
#define CUDA_SYMBOL(ours, theirs, parameters) const char *ours;
	CUDA_FUNCTIONS(CUDA_SYMBOL)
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
