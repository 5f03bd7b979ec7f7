/* The source file of a kernel. A capture or a PTX file may name any file, so none is believed. */
#ifndef WORKLOAD_CPU_SOURCE_FILE_H
#define WORKLOAD_CPU_SOURCE_FILE_H

#include "base/text.h"
#include "interpreter/module.h"

/*
 * Adds the lines of the file in which the kernel is defined, and returns the module's name for it.
 * Returns NULL, and adds nothing, unless that is a regular source file which defines the kernel
 * where the PTX says, and has code at every place that the kernel's line information names.
 */
const char *source_file_read(const struct ptx_module *module, const char *kernel, text_list *lines);

#endif
