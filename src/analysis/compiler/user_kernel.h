/* Decides whether a user's kernel, the compiler or the card is at fault. */
#ifndef ANALYSIS_COMPILER_USER_KERNEL_H
#define ANALYSIS_COMPILER_USER_KERNEL_H

#include "record/record.h"

/* Call this after any wrong words of our own tests have been diagnosed. */
void judge_user_kernel(const struct record *record, struct gpu_record *gpu, note_list *notes);

/* The probe's outcome must be benign. The caller frees the text. */
char *user_kernel_pass_reason(const struct probe *probe);

#endif
