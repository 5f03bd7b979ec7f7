#ifndef REFERENCE_SM_UNIT_H
#define REFERENCE_SM_UNIT_H

/* What a multiprocessor is made of, as far as a test can tell. */
enum sm_unit {
	SM_UNIT_UNKNOWN,
	SM_UNIT_INT,
	SM_UNIT_SFU,
	SM_UNIT_FP32,
	SM_UNIT_FP64,
	SM_UNIT_FP16,
	SM_UNIT_TENSOR,
	SM_UNIT_REGISTERS,
	SM_UNIT_SHARED_MEMORY,
	/* The paths, each with the name of its test, and ordinary loads as their control. */
	SM_UNIT_ASYNC_COPY,
	SM_UNIT_TMA,
	SM_UNIT_MATRIX_LOAD,
	SM_UNIT_CLUSTER,
	SM_UNIT_TEXTURE,
	SM_UNIT_CONSTANT,
	SM_UNIT_LOCAL_MEMORY,
	SM_UNIT_SHARED_ATOMICS,
	SM_UNIT_INSTRUCTION_CACHE,
	SM_UNIT_LOADS,
	SM_UNIT_COUNT
};

#endif
