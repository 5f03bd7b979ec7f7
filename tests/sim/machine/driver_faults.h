/* Faults in the driver and in the multiprocessors. */
#ifndef SIM_DRIVER_FAULTS_H
#define SIM_DRIVER_FAULTS_H

#include "support.h"

/* clang-format off */
#define DRIVER_FAULT_KINDS \
	/* In a multiprocessor. */ \
	FAULT_BAD_ALU, \
	FAULT_BAD_RANGE, \
	FAULT_BAD_AFTER, \
	FAULT_BAD_REGISTER, \
	FAULT_SLOW_SM, \
	FAULT_BAD_L1, \
	FAULT_BAD_PATH, \
	/* In the driver. */ \
	FAULT_MISCOMPILE, \
	FAULT_BAD_MERGE, \
	FAULT_BAD_CODE, \
	FAULT_HANG, \
	FAULT_CRASH, \
	FAULT_ERROR, \
	FAULT_WAITS, FAULT_SKIP, \
	FAULT_CUT, \
	FAULT_CALL_HANG, \
	FAULT_CALL_CRASH, \
	FAULT_CALL_ERROR
/* clang-format on */

enum { L1_BYTES = 4096 };
enum unit { UNIT_FP32, UNIT_FP64, UNIT_FP16, UNIT_INT, UNIT_SFU, UNIT_TENSOR, UNIT_NONE };
enum data_path {
	PATH_ASYNC_COPY,
	PATH_TMA,
	PATH_MATRIX_LOAD,
	PATH_CLUSTER,
	PATH_TEXTURE,
	PATH_CONSTANT,
	PATH_LOCAL_MEMORY,
	PATH_SHARED_ATOMICS,
	PATH_NONE
};

struct driver_fault {
	uint64_t code;
	uint64_t levels; /* one bit per JIT level */
	double factor;
	uint64_t lowest, highest; /* of a range of operands */
	char name[64], entry[64], user[64];
	uint64_t calls_seen;
};

#endif
