/* Verdicts, their stable codes, and the error that a failing function fills in. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/exit_status.h"
#include "base/text.h"

/* From best to worst. */
enum verdict { VERDICT_NONE, VERDICT_PASS, VERDICT_WARN, VERDICT_INCONCLUSIVE, VERDICT_FAIL };

/* Scripts depend on these names: add, never rename. Within a verdict, earlier codes win. */
#define CODES(X) \
	X(CODE_WRONG_DATA, "wrong-data", VERDICT_FAIL) \
	X(CODE_ECC, "ecc", VERDICT_FAIL) \
	X(CODE_REMAP, "remap", VERDICT_FAIL) \
	X(CODE_HANG, "hang", VERDICT_FAIL) \
	X(CODE_GPU_FAULT, "gpu-fault", VERDICT_FAIL) \
	X(CODE_MISSING, "missing", VERDICT_FAIL) \
	X(CODE_UNLICENSED, "unlicensed", VERDICT_FAIL) \
	X(CODE_LIMIT, "limit", VERDICT_FAIL) \
	X(CODE_SLOW, "slow", VERDICT_FAIL) \
	X(CODE_REGRESSION, "regression", VERDICT_FAIL) \
	X(CODE_MISCOMPILE, "miscompile", VERDICT_FAIL) \
	X(CODE_UNDEFINED, "undefined-behaviour", VERDICT_FAIL) \
	X(CODE_NO_DRIVER, "no-driver", VERDICT_INCONCLUSIVE) \
	X(CODE_NO_GPU, "no-gpu", VERDICT_INCONCLUSIVE) \
	X(CODE_DRIVER_ERROR, "driver-error", VERDICT_INCONCLUSIVE) \
	X(CODE_WORKER_DIED, "worker-died", VERDICT_INCONCLUSIVE) \
	X(CODE_NO_MEMORY, "no-memory", VERDICT_INCONCLUSIVE) \
	X(CODE_DEADLINE, "deadline", VERDICT_INCONCLUSIVE) \
	X(CODE_INTERRUPTED, "interrupted", VERDICT_INCONCLUSIVE) \
	X(CODE_NO_PROOF, "no-proof", VERDICT_INCONCLUSIVE) \
	X(CODE_SKIPPED, "skipped", VERDICT_INCONCLUSIVE) \
	X(CODE_BAD_FILE, "bad-file", VERDICT_INCONCLUSIVE) \
	X(CODE_NOT_COMPARABLE, "not-comparable", VERDICT_INCONCLUSIVE) \
	X(CODE_UNCLEAR, "unclear", VERDICT_INCONCLUSIVE) \
	X(CODE_BAD_KERNEL, "bad-kernel", VERDICT_INCONCLUSIVE) \
	X(CODE_BUSY, "busy", VERDICT_INCONCLUSIVE) \
	X(CODE_ECC_CORRECTED, "ecc-corrected", VERDICT_WARN) \
	X(CODE_XID, "xid", VERDICT_WARN) \
	X(CODE_THERMAL, "thermal", VERDICT_WARN) \
	X(CODE_LINK, "link", VERDICT_WARN) \
	X(CODE_SAG, "sag", VERDICT_WARN) \
	X(CODE_LOW_RATE, "low-rate", VERDICT_WARN) \
	X(CODE_SLOW_SM, "slow-sm", VERDICT_WARN) \
	X(CODE_UNEXPLAINED, "unexplained", VERDICT_WARN) \
	X(CODE_LICENCE, "licence", VERDICT_WARN) \
	X(CODE_INFOROM, "inforom", VERDICT_WARN) \
	X(CODE_SHARED, "shared", VERDICT_WARN) \
	X(CODE_IMPLAUSIBLE_RATE, "implausible-rate", VERDICT_WARN) \
	X(CODE_UNSEEN, "unseen", VERDICT_WARN) \
	X(CODE_LEFT_BEHIND, "left-behind", VERDICT_WARN) \
	X(CODE_TREND, "trend", VERDICT_WARN) \
	X(CODE_OUTLIER, "outlier", VERDICT_WARN) \
	X(CODE_STALE, "stale", VERDICT_WARN) \
	X(CODE_PARTIAL, "partial", VERDICT_WARN) \
	X(CODE_UNWATCHED, "unwatched", VERDICT_WARN) \
	X(CODE_DRIFT, "drift", VERDICT_WARN) \
	X(CODE_KNOWN_MISCOMPILE, "known-miscompile", VERDICT_WARN) \
	X(CODE_POWER_LIMIT, "power-limit", VERDICT_WARN) \
	/* No run gives this code: it stands for those of later releases. */ \
	X(CODE_UNKNOWN, "unknown", VERDICT_WARN) \
	/* This is last, since sites mute it, and it must hide no other code. */ \
	X(CODE_ECC_HISTORY, "ecc-history", VERDICT_WARN)

enum code { CODE_NONE, CODES(AS_VALUE) CODE_COUNT };

/* Indexed by the enums. The first of each, for "none", is NULL. */
extern const char *const verdict_names[VERDICT_FAIL + 1];
extern const char *const code_names[CODE_COUNT];

enum verdict code_verdict(enum code code);

/* Whether `code` has the worse verdict, or the same one and an earlier place in CODES. */
bool code_outranks(enum code code, enum code other);
int verdict_exit_status(enum verdict verdict);

struct error {
	enum code code;
	char reason[2048];
	bool between_gpus; /* the driver blames a link between GPUs */
};

/*
 * Keeps the first error, which later ones follow from. A very long value loses its middle, so that
 * the explanation always fits. Returns false, for `return fail(...)`.
 */
bool fail(struct error *error, enum code code, const char *format, ...) PRINTF_LIKE(3);

#endif
