/* What a comparison has to say against a GPU, a host or a file. */
#ifndef COMPARE_FINDINGS_H
#define COMPARE_FINDINGS_H

#include "compare/summary.h"

/* `about` names the GPU or host, and may be NULL. */
struct comparison_finding *finding_add(struct comparison *comparison, const struct summary *about,
				       enum code code, const char *format, ...) PRINTF_LIKE(4);

/* Sorts the worst first, stably, so the same records give the same report. */
void findings_sort(finding_list *findings);

#endif
