/* Adds and sorts findings: the problems that a comparison reports, each with a code. */
#include "compare/findings.h"

#include <stdlib.h>

struct comparison_finding *finding_add(struct comparison *comparison, const struct summary *about,
				       enum code code, const char *format, ...)
{
	struct comparison_finding *finding =
		schema_init(&comparison_finding_schema, LIST_ADD(comparison->findings));
	FORMAT_ARGUMENTS(reason, format);

	finding->code = code;
	finding->reason = reason;
	if (about) {
		finding->host = text_copy(about->host);
		finding->index = about->index;
		finding->uuid = text_copy(about->uuid);
		finding->model = text_copy(about->model);
		finding->source = text_copy(about->source);
		finding->seen = (struct run_place){text_copy(about->host), about->index,
						   text_copy(about->started)};
	}
	return finding;
}

void findings_sort(finding_list *findings)
{
	finding_list sorted = {0};

	for (enum code code = CODE_NONE; code < CODE_COUNT; code++)
		LIST_EACH(const struct comparison_finding, finding, *findings)
			if (finding->code == code)
				*LIST_ADD(sorted) = *finding;
	free(findings->items);
	*findings = sorted;
}
