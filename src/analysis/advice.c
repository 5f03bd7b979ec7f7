#include "analysis/advice.h"

#include "analysis/health/heat.h"

enum circumstance { AT_STOCK, TOO_HOT, AFTER_STRESS, AFTER_LONG_LOAD, IN_DOCTOR };

#define ON_ANOTHER_CARD \
	"Run the same on another card of this model. If only this card goes wrong, the card is " \
	"at fault."
#define COOL_FIRST "Improve the card's cooling before any longer run, since it ran too hot."

/* The first row that applies wins. */
static const struct {
	const char *general;
	enum circumstance circumstance;
	const char *instead;
} variants[] = {
	/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long sentence takes two lines */
	{STOCK_CORE, AT_STOCK, NULL},
	{LOWER_CLOCK, AT_STOCK,
	 "Lower the memory clock if you can, and run this again. If that cures it, the memory is "
	 "marginal; check its cooling."},
	{RETURN_IT, AT_STOCK,
	 "The driver reports stock clocks. If the fault repeats, return the card with this "
	 "report."},
	{CHECK_THE_CARD, IN_DOCTOR, ON_ANOTHER_CARD},
	{SEE_IF_IT_RECURS, TOO_HOT, "One flipped bit can be chance, but two are not."},
	{SEE_IF_IT_RECURS, AFTER_STRESS,
	 "One flipped bit can be chance, but two are not. Keep this report, and run this again."},
	{COLLECT_MORE, TOO_HOT, NULL},
	{COLLECT_MORE, AFTER_STRESS, NULL},
	{COLLECT_MORE_ON_LINKS, TOO_HOT, "The error is too rare to locate. " COOL_FIRST},
	{COLLECT_MORE_ON_LINKS, AFTER_STRESS,
	 "The error is too rare to locate. Run this again for longer, with and without --test "
	 "peer."},
	{STRESS_THE_CARD, TOO_HOT, COOL_FIRST " Meanwhile, run the kernel on another card."},
	{STRESS_THE_CARD, IN_DOCTOR, "If the kernel is correct, run it on another card."},
	{REPEAT_FOR_LONGER, TOO_HOT, COOL_FIRST " " ON_ANOTHER_CARD},
	{REPEAT_FOR_LONGER, AFTER_LONG_LOAD, ON_ANOTHER_CARD},
	{WATCH_ECC, TOO_HOT, COOL_FIRST},
	{WATCH_ECC, AFTER_LONG_LOAD,
	 "Watch the counts of nvidia-smi -q -d ECC. If they keep rising, send this report to the "
	 "card's vendor."},
	/* NOLINTEND(bugprone-suspicious-missing-comma) */
};

static bool applies(enum circumstance circumstance, const struct record *record,
		    const struct gpu_record *gpu)
{
	/* As long as the shortest run that any advice names. */
	const double long_load_seconds = 30 * 60;

	switch (circumstance) {
	case AT_STOCK:
		return gpu_is_overclocked(gpu) == ANSWER_NO;
	case TOO_HOT:
		return gpu_ran_too_hot(gpu);
	case AFTER_STRESS:
		return record_is_stress(record) &&
		       (record->stage == STAGE_NONE || record->seconds >= long_load_seconds);
	case AFTER_LONG_LOAD:
		return record->doctor && record->doctor->load_seconds >= long_load_seconds;
	default:
		return record->doctor || record->stage != STAGE_NONE;
	}
}

const char *fitted_advice(const struct record *record, const struct gpu_record *gpu,
			  const char *general)
{
	for (size_t i = 0; i < ARRAY_LENGTH(variants); i++)
		if (text_equal(variants[i].general, general) &&
		    applies(variants[i].circumstance, record, gpu))
			return variants[i].instead;
	return general;
}

void fit_diagnosis(const struct record *record, struct gpu_record *gpu)
{
	text_list fitted = {0};

	if (!gpu->diagnosis)
		return;
	LIST_EACH(char *const, general, gpu->diagnosis->advice)
		texts_add_once(&fitted, fitted_advice(record, gpu, *general));
	texts_free(&gpu->diagnosis->advice);
	gpu->diagnosis->advice = fitted;
}
