/* Wording and figures that several formats share. */
#ifndef REPORT_WORDING_H
#define REPORT_WORDING_H

#include "base/units.h"
#include "record/record.h"
#include "report/page.h"

/* The text, or "n/a" for NULL. */
const char *or_unknown(const char *text);
const char *yes_or_no(enum answer answer);

/* A rate or a latency, with a decimal where it is small. */
struct label measure_label(double value, const char *unit);

/* A figure from several runs, with one more decimal. */
struct label estimate_label(double value);

const char *verdict_word(enum verdict verdict);
enum tone verdict_tone(enum verdict verdict);

/* Of the doctor's checklist: "ok", "FAILED". */
const char *item_state_word(enum item_state state);

/* "FAIL (wrong-data)". */
struct label verdict_label(enum verdict verdict, enum code code);

/* The code or, where there is none, the verdict: only a pass is called "pass". */
const char *code_word(enum verdict verdict, enum code code);

/* "[simulated] ", "[injected] ", both or nothing. */
const char *run_tags(const struct record *record);

/* The record's comparison if it is of a fleet, or NULL. */
const struct comparison *fleet_of(const struct record *record);

/* Such as "return node7 GPU 3, 0000:1b:00.0, serial 1654". The caller frees it. */
char *action_title(const struct fleet_action *row);

/* The GPU that the run's verdict is about, or NULL. */
const struct gpu_record *gpu_of_verdict(const struct record *record);

/* The reason for the GPU's verdict, without the remarks that follow a warning. */
const char *gpu_problem(const struct gpu_record *gpu);

/* Counts those in the GPU's memory and on its links to other GPUs. */
uint64_t wrong_words(const struct gpu_record *gpu);

/* The median of the headline result, or NAN. */
double verify_rate(const struct gpu_record *gpu);

/* Other results have no bytes verified, no reach and no peak. */
bool result_is_of_memory(const struct result *result);

#endif
