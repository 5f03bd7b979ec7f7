/* The verdict on a user's own kernel: is it the kernel, the compiler or the card? */
#ifndef ANALYSIS_COMPILER_USER_KERNEL_H
#define ANALYSIS_COMPILER_USER_KERNEL_H

#include "record/record.h"

/* Comes after the card's own wrong words, if there are any, have had their diagnosis. */
void judge_user_kernel(const struct record *record, struct gpu_record *gpu, note_list *notes);

/* For one whose finding is benign. The caller frees it. */
char *user_kernel_pass_reason(const struct probe *probe);

#endif
