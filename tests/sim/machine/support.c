#include "support.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

void complain(const char *format, ...)
{
	char line[512];
	va_list arguments;

	va_start(arguments, format);
	if (vsnprintf(line, sizeof(line), format, arguments) >= 0)
		(void)fprintf(stderr, "gpusim: %s\n", line);
	va_end(arguments);
}

bool print_to(char *text, size_t size, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	const int length = vsnprintf(text, size, format, arguments);
	va_end(arguments);
	return length >= 0 && (size_t)length < size;
}

uint64_t random_next(uint64_t *state)
{
	uint64_t value = *state += UINT64_C(0xa0761d6478bd642f);

	value = (value ^ value >> 33) * UINT64_C(0xff51afd7ed558ccd);
	value = (value ^ value >> 33) * UINT64_C(0xc4ceb9fe1a85ec53);
	return value ^ value >> 33;
}

double random_fraction(uint64_t *state)
{
	return (double)(random_next(state) >> 11) * 0x1p-53;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
	return hash;
}

double wall_seconds(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_MONOTONIC, &now) != 0)
		abort();
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void hang(void)
{
	for (;;)
		pause();
}

void crash(void)
{
	/* A planned crash should leave neither a core file nor a sanitizer's report. */
	if (prctl(PR_SET_DUMPABLE, 0) == 0 && signal(SIGSEGV, SIG_DFL) != SIG_ERR)
		(void)raise(SIGSEGV);
	abort();
}
