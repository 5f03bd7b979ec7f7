#include "report/wording.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/health/peer_rates.h"

const char *or_unknown(const char *text)
{
	return text_or(text, "n/a");
}

const char *yes_or_no(enum answer answer)
{
	if (answer == ANSWER_UNKNOWN)
		return or_unknown(NULL);
	return answer == ANSWER_YES ? "yes" : "no";
}

struct label measure_label(double value, const char *unit)
{
	return real_label(value, value < 1000, unit);
}

struct label estimate_label(double value)
{
	return real_label(value, value < 100 ? 2 : 1, "");
}

const char *verdict_word(enum verdict verdict)
{
	return text_or(verdict_names[verdict], "unknown");
}

enum tone verdict_tone(enum verdict verdict)
{
	static const enum tone tones[] = {[VERDICT_NONE] = TONE_UNSURE,
					  [VERDICT_PASS] = TONE_GOOD,
					  [VERDICT_WARN] = TONE_WARN,
					  [VERDICT_INCONCLUSIVE] = TONE_UNSURE,
					  [VERDICT_FAIL] = TONE_BAD};

	return tones[verdict];
}

const char *item_state_word(enum item_state state)
{
	static const char *const words[ITEM_UNKNOWN + 1] = {"not run", "ok",	 "partial",
							    "WARNING", "FAILED", "unknown"};

	return words[state];
}

struct label verdict_label(enum verdict verdict, enum code code)
{
	struct label label;

	if (code == CODE_NONE)
		text_fit(label.text, sizeof(label.text), "%s", verdict_word(verdict));
	else
		text_fit(label.text, sizeof(label.text), "%s (%s)", verdict_word(verdict),
			 code_names[code]);
	for (char *letter = label.text; isalpha((unsigned char)*letter); letter++)
		*letter = (char)toupper((unsigned char)*letter);
	return label;
}

const char *code_word(enum verdict verdict, enum code code)
{
	return code == CODE_NONE || code == CODE_UNKNOWN ? verdict_word(verdict) : code_names[code];
}

const char *run_tags(const struct record *record)
{
	if (record->simulated)
		return record->injected ? "[simulated, injected] " : "[simulated] ";
	return record->injected ? "[injected] " : "";
}

const struct comparison *fleet_of(const struct record *record)
{
	const struct comparison *comparison = record->comparison;

	return comparison && comparison->kind == COMPARISON_FLEET ? comparison : NULL;
}

char *action_title(const struct fleet_action *row)
{
	char *place = action_place(row);
	char *title = text_format("%s %s", or_unknown(action_names[row->action]), place);

	if (row->pci)
		text_append(&title, ", %s", row->pci);
	if (row->uuid)
		text_append(&title, ", %s%s", row->serial ? "serial " : "",
			    text_or(row->serial, row->uuid));
	free(place);
	return title;
}

const struct gpu_record *gpu_of_verdict(const struct record *record)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (gpu->code == record->code && gpu->code != CODE_NONE)
			return gpu;
	return NULL;
}

const char *gpu_problem(const struct gpu_record *gpu)
{
	const struct note *warning = notes_find(&gpu->warnings, gpu->code);

	return or_unknown(warning ? warning->reason : gpu->reason);
}

uint64_t wrong_words(const struct gpu_record *gpu)
{
	const struct result *links = result_find(&gpu->results, PEER_ROW);

	return gpu->faults.bad_words + (links ? links->bad_words : 0);
}

double verify_rate(const struct gpu_record *gpu)
{
	const struct result *verify = result_with(&gpu->results, RESULT_HEADLINE);

	return result_gbps(verify).median;
}

bool result_is_of_memory(const struct result *result)
{
	return result->unit == UNIT_GBPS || result->reach != REACH_UNKNOWN ||
	       result->bytes_verified > 0;
}
