/* What a card and its compiler take: the target of the PTX, and the instructions in it. */
#ifndef GENERATOR_TARGET_H
#define GENERATOR_TARGET_H

#include <stdbool.h>

/* Each is named after the first architecture that has it, and includes those before it. */
enum instruction_set {
	SET_SM50,
	SET_SM53,
	SET_SM61,
	SET_SM70,
	SET_SM75,
	SET_SM80,
	SET_SM86,
	SET_SM89,
	SET_SM90,
	SET_COUNT
};

/* An architecture is 90 for sm_90, and a version of PTX is 81 for 8.1. */
struct ptx_needs {
	unsigned int architecture;
	unsigned int version;
};

extern const struct ptx_needs set_needs[SET_COUNT];

/* All zeros is PTX 6.0 for sm_50, which every card and driver takes. */
struct program_target {
	unsigned int architecture; /* for the .target directive */
	enum instruction_set set;  /* this alone decides which program a seed gives */
};

/* The newest that both can do. The compiler's CUDA version is 13020 for 13.2, as in cuda.h. */
struct program_target target_for(unsigned int architecture, unsigned int cuda_version);

/* The first version of PTX that knows the architecture, or 0 if that is too new to be listed. */
unsigned int ptx_version_knowing(unsigned int architecture);

/* Reads a release such as "13.0.88". NULL and other texts give 0. */
unsigned int cuda_version_of(const char *release);

/* The newest version of PTX that a compiler takes. */
unsigned int ptx_version_of_cuda(unsigned int cuda_version);

#endif
