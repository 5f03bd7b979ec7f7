/* The findings that rest on the CPU's run of a user's kernel, in words. Callers free the texts. */
#ifndef ANALYSIS_COMPILER_CPU_WORDS_H
#define ANALYSIS_COMPILER_CPU_WORDS_H

#include "analysis/compiler/cpu_outcome.h"

/* Such as "undefined behaviour (race) at sum.cu:12, in thread 1 of block 0: ...". */
char *defect_words(const struct cpu_run *cpu);

/* What is wrong, to follow the kernel's name and a colon. NULL if the CPU found nothing. */
char *cpu_finding_words(const struct probe *probe, const struct cpu_evidence *evidence);

/* How much the CPU ran and compared, or why it could not: "the CPU ran all 4 blocks, ...". */
char *cpu_coverage_words(const struct cpu_run *cpu);

/* Appends a semicolon and those words, unless `cpu` is NULL. */
void append_cpu_coverage(char **text, const struct cpu_run *cpu);

/* NULL unless the finding is a miscompile, and some way around it was tried and worked. */
char *cpu_workaround(const struct record *record, const struct gpu_record *gpu,
		     const struct probe *probe, const struct cpu_evidence *evidence);

/* These add nothing, and return false, if the CPU found nothing. */
bool add_cpu_evidence(const struct probe *probe, const struct cpu_evidence *evidence,
		      text_list *lines);
bool add_cpu_advice(const struct probe *probe, text_list *advice);

#endif
