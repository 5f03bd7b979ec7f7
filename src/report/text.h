/* The parts of the text format. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "report/format.h"

/* "FAIL (wrong-data)", in colour if the page has it. */
void text_verdict(struct page *page, enum verdict verdict, enum code code);

/* A labelled line of a GPU's section, folded. */
void text_item(struct page *page, const char *label, const char *format, ...) PRINTF_LIKE(3);

void text_results(struct page *page, const char *heading, const result_list *results);
void text_faults(struct page *page, const struct gpu_record *gpu);
void text_probes(struct page *page, const struct probes *probes);
void text_comparison(struct page *page, const struct record *record);
void text_repro(struct page *page, const struct repro *repro);

/* All that is known of the machine, and of a card. */
void text_host(struct page *page, const struct record *record);
void text_card(struct page *page, const struct gpu_record *gpu);

#endif
