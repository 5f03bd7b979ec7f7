/* The settings that plant faults in the driver and in the multiprocessors. */
#include "table.h"

static const char *const units[] = {"fp32", "fp64", "fp16", "int", "sfu", "tensor", NULL};
static const char *const paths[] = {"async-copy", "tma",      "matrix-load",  "cluster",
				    "texture",	  "constant", "local-memory", "shared-atomics",
				    NULL};

/* clang-format off */
#define CODE NUMBER(F(driver.code), 1, 999)

static const struct setting rows[] = {
	{"bad-alu", GPU, FAULT_BAD_ALU, 3,
	 {ANY(F(sm)), CHOICE(F(variant), units), BIT(F(bit)), NTH}},
	{"bad-range", GPU, FAULT_BAD_RANGE, 5,
	 {ANY(F(sm)), CHOICE(F(variant), units), BIT(F(bit)),
	  NUMBER(F(driver.lowest), 0, UINT32_MAX), NUMBER(F(driver.highest), 0, UINT32_MAX)}},
	{"bad-after", GPU, FAULT_BAD_AFTER, 5,
	 {ANY(F(sm)), CHOICE(F(variant), units), BIT(F(bit)), TEXT(struct fault, driver.name),
	  TEXT(struct fault, driver.user)}},
	{"bad-register", GPU, FAULT_BAD_REGISTER, 2, {ANY(F(sm)), BIT(F(bit))}},
	{"slow-sm", GPU, FAULT_SLOW_SM, 2, {ANY(F(sm)), REAL(F(driver.factor), 1e-3, 1)}},
	{"bad-l1", GPU, FAULT_BAD_L1, 4, {ANY(F(sm)), CELL, FLAG(F(value))}},
	{"bad-path", GPU, FAULT_BAD_PATH, 3,
	 {ANY(F(sm)), CHOICE(F(variant), paths), BIT(F(bit)), NTH}},
	{"miscompile", GPU, FAULT_MISCOMPILE, 2,
	 {{FIELD_LEVELS, F(driver.levels)}, TEXT(struct fault, driver.name), NTH,
	  TEXT(struct fault, driver.entry)}},
	{"bad-merge", GPU, FAULT_BAD_MERGE, 3,
	 {{FIELD_LEVELS, F(driver.levels)}, TEXT(struct fault, driver.name),
	  TEXT(struct fault, driver.user), NTH}},
	{"bad-code", GPU, FAULT_BAD_CODE, 2,
	 {TEXT(struct fault, driver.entry), TEXT(struct fault, driver.name), NTH}},
	{"hang", GPU, FAULT_HANG, 1, {NTH}},
	{"crash", GPU, FAULT_CRASH, 1, {NTH}},
	{"error", GPU, FAULT_ERROR, 2, {NTH, CODE}},
	{"waits", GPU, FAULT_WAITS, 1, {NTH}},
	{"skip", GPU, FAULT_SKIP, 1, {NTH}},
	{"cut", GPU, FAULT_CUT, 1, {NTH}},
	{"call-hang", GPU, FAULT_CALL_HANG, 1, {{FIELD_CALL}}},
	{"call-crash", GPU, FAULT_CALL_CRASH, 1, {{FIELD_CALL}}},
	{"call-error", GPU, FAULT_CALL_ERROR, 2, {{FIELD_CALL}, CODE}},
};
/* clang-format on */

static bool fault_fits(const struct settings *settings, const struct gpu_settings *gpu,
		       const struct fault *fault)
{
	(void)settings;
	return fault->address < L1_BYTES && fault->sm < gpu->sms &&
	       fault->driver.lowest <= fault->driver.highest;
}

const struct setting_table driver_fault_table = {rows, COUNT(rows), fault_fits};
