#include "compare/model_sizes.h"

#include <fnmatch.h>
#include <math.h>

#include "base/list.h"

/* From NVIDIA's specifications. Only names that stand for a single design are listed. */
static const struct {
	const char *pattern;
	double multiprocessors;
} models[] = {
	{"Tesla V100-*", 80},
	{"Tesla T4", 40},
	{"NVIDIA A10", 72},
	{"NVIDIA A30", 56},
	{"NVIDIA A40", 84},
	{"NVIDIA A100-*GB", 108},
	{"NVIDIA A100 80GB PCIe", 108},
	{"NVIDIA L4", 58},
	{"NVIDIA L40", 142},
	{"NVIDIA L40S", 142},
	{"NVIDIA H100 PCIe", 114},
	{"NVIDIA H100 80GB HBM3", 132},
	{"NVIDIA H200", 132},
	{"NVIDIA B200", 148},
	{"NVIDIA RTX A6000", 84},
	{"NVIDIA RTX 6000 Ada Generation", 142},
	{"NVIDIA GeForce RTX 3090", 82},
	{"NVIDIA GeForce RTX 4090", 128},
	{"NVIDIA GeForce RTX 5090", 170},
};

double model_multiprocessors(const char *name)
{
	for (size_t i = 0; i < ARRAY_LENGTH(models); i++)
		if (fnmatch(models[i].pattern, name, 0) == 0)
			return models[i].multiprocessors;
	return NAN;
}
