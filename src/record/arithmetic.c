#include "record/arithmetic.h"

const char *const sm_unit_names[] = {
	NULL, "int", "sfu", "fp32", "fp64", "fp16", "tensor", "registers", "shared-memory",
};

SCHEMA(wrong_operation,
	FIELD(wrong_operation, instruction, TEXT),
	FIELD_NAMED(wrong_operation, unit, sm_unit),
	FIELD(wrong_operation, composite, BOOL),
	FIELD(wrong_operation, thread, COUNT),
	FIELD(wrong_operation, repeats, COUNT),
	FIELD_VALUES(wrong_operation, operands, TEXT),
	FIELD(wrong_operation, expected, HEX),
	FIELD(wrong_operation, actual, HEX));

SCHEMA(sm_unit_trial,
	FIELD(sm_unit_trial, kernel, TEXT),
	FIELD_NAMED(sm_unit_trial, unit, sm_unit),
	FIELD(sm_unit_trial, launches, COUNT),
	FIELD(sm_unit_trial, failed, COUNT),
	FIELD(sm_unit_trial, only_thread, READING),
	FIELD_OF(sm_unit_trial, operation, POINTER, wrong_operation));

SCHEMA(arithmetic,
	FIELD(arithmetic, operations, REAL),
	FIELD(arithmetic, launches, COUNT),
	FIELD(arithmetic, timed_launches, COUNT),
	FIELD(arithmetic, core_mhz, REAL),
	FIELD(arithmetic, fp32_per_cycle, REAL),
	FIELD_LIST(arithmetic, slow_launches, bin),
	FIELD_VALUES(arithmetic, relative_times, REAL),
	FIELD(arithmetic, wrong_words, COUNT),
	FIELD(arithmetic, failed_launches, COUNT),
	FIELD(arithmetic, failed_alike, COUNT),
	FIELD_LIST(arithmetic, failed_by_sm, bin),
	FIELD_LIST(arithmetic, confirmed_by_sm, bin),
	FIELD(arithmetic, failed_kernel, TEXT),
	FIELD(arithmetic, replays, COUNT),
	FIELD(arithmetic, failed_replays, COUNT),
	FIELD(arithmetic, examined_sm, READING),
	FIELD_LIST(arithmetic, trials, sm_unit_trial),
	FIELD(arithmetic, other_jit_level, READING),
	FIELD(arithmetic, other_launches, COUNT),
	FIELD(arithmetic, other_failed, COUNT),
	FIELD(arithmetic, failed_again, ANSWER));
