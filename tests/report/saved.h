/* The records in tests/data, saved by earlier releases. Every later one must still read them. */
#ifndef TESTS_REPORT_SAVED_H
#define TESTS_REPORT_SAVED_H

#include <glob.h>

#include "support/suite.h"

static inline void each_saved_record(void (*visit)(const char *path))
{
	glob_t found;

	ck_assert_int_eq(glob(source_path("tests/data/*.json"), 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++)
		visit(found.gl_pathv[i]);
	globfree(&found);
}

#endif
