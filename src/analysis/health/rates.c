/* Withholds from the report any rate that came with wrong data, or that the hardware cannot do. */
#include <math.h>

#include "analysis/health/ceilings.h"
#include "analysis/health/pcie.h"
#include "analysis/verdict.h"

static void withhold_false_rates(struct gpu_record *gpu, result_list *results)
{
	LIST_EACH(struct result, result, *results) {
		if (result->reach == REACH_LINK)
			pcie_set_peaks(gpu, result);
		if (result->bad_words == 0 && !is_impossible(gpu, result))
			continue;
		if (result->bad_words == 0)
			notes_add(&gpu->warnings, CODE_IMPLAUSIBLE_RATE,
				  "%s ran faster than the hardware allows, so its figure is "
				  "withheld",
				  result->name);
		result_set_spread(result, (struct spread){NAN, NAN, NAN});
		result->early_gbps = result->late_gbps = NAN;
	}
}

void screen_rates(struct gpu_record *gpu)
{
	withhold_false_rates(gpu, &gpu->results);
	withhold_false_rates(gpu, &gpu->tests);
}
