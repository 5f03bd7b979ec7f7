/* The findings and remarks of a comparison of old with new. */
#include <inttypes.h>
#include <stdlib.h>

#include "report/sections/sections.h"

uint64_t most_findings_shown(const struct document *document, enum code code)
{
	if (!document->terse)
		return UINT64_MAX;
	return code_verdict(code) == VERDICT_WARN ? 10 : 200;
}

void show_left_out(struct document *document, uint64_t count, uint64_t shown, const char *what)
{
	show_gap(document);
	if (count > shown)
		show_paragraph(document, "%" PRIu64 " more %s; --format json lists them all.",
			       count - shown, what);
}

static void show_finding(struct document *document, const struct comparison *comparison,
			 const struct comparison_finding *finding)
{
	const enum verdict verdict = code_verdict(finding->code);
	const char *card = text_or(finding->uuid, finding->model);
	char *place = comparison_finding_place(comparison, finding);

	if (card)
		text_append_item(&place, separator(document), "%s", card);
	show_callout(document,
		     (struct callout){verdict_tone(verdict),
				      verdict_label(verdict, finding->code).text, finding->reason,
				      text_or(place, document->terse ? "" : finding->source)});
	free(place);
}

static uint64_t show_with_verdict(struct document *document, const struct comparison *comparison,
				  enum verdict verdict)
{
	uint64_t counts[CODE_COUNT] = {0};
	uint64_t shown = 0;

	LIST_EACH(const struct comparison_finding, finding, comparison->findings)
		if (code_verdict(finding->code) == verdict &&
		    counts[finding->code]++ < most_findings_shown(document, finding->code)) {
			show_finding(document, comparison, finding);
			shown++;
		}
	return shown;
}

/* The worst findings come first on a page, and last in a terminal. */
void show_findings(struct document *document, const struct comparison *comparison)
{
	uint64_t shown = 0;

	if (comparison->kind == COMPARISON_FLEET)
		return;
	show_gap(document);
	if (document->terse)
		show_list(document, NULL, &comparison->remarks);
	show_gap(document);
	for (enum verdict i = VERDICT_NONE; i <= VERDICT_FAIL; i++)
		shown += show_with_verdict(document, comparison,
					   document->terse ? i : VERDICT_FAIL - i);
	show_left_out(document, comparison->findings.count, shown, "findings");
	if (!document->terse)
		show_list(document, NULL, &comparison->remarks);
}
