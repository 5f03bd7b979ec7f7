/* Advice that several rules give, or that fits only some runs and is given in a general form. */
#ifndef ANALYSIS_ADVICE_H
#define ANALYSIS_ADVICE_H

#include "record/record.h"

/* A run this long has had its chance to heat the card. */
#define LONG_LOAD_SECONDS 3000

#define STOCK_CORE "Set the core clock and voltage to stock, and run this again."
#define LOWER_CLOCK \
	"Set the memory clock to stock or below, and run this again. If that cures it, the " \
	"memory is marginal; check its cooling."
#define RETURN_IT "If it fails at stock clocks, return the card with this report."
#define CHECK_THE_CARD "Run gpumemstress check --level standard, which tests the card itself."
#define SEE_IF_IT_RECURS \
	"One flipped bit can be chance, but two are not. Run gpumemstress stress --duration 1h."
#define COLLECT_MORE "Run gpumemstress stress to collect more errors."
#define COLLECT_MORE_ON_LINKS \
	"The error is too rare to locate. Run gpumemstress stress --duration 1h, with and " \
	"without --test peer."
#define STRESS_THE_CARD \
	"If the kernel is correct, run gpumemstress stress on this card, and the kernel on " \
	"another card."
#define REPEAT_FOR_LONGER \
	"Run doctor with this kernel and --duration 30m, here and on another card. If only " \
	"this card goes wrong, the card is at fault."
#define LOOK_FOR_RACES \
	"Look for races and for memory that is read before it is written, with compute-sanitizer."
#define RENEW_LICENCE "Renew the vGPU's licence (nvidia-gridd), and run doctor again."
#define WATCH_ECC "Run doctor --duration 1h, to see whether the errors go on."

/* The advice as it applies to this GPU after this run; NULL if it does not apply at all. */
const char *fitted_advice(const struct record *record, const struct gpu_record *gpu,
			  const char *general);

/* Fits all advice of the GPU's diagnosis, if it has one. */
void fit_diagnosis(const struct record *record, struct gpu_record *gpu);

#endif
