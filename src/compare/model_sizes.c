#include "compare/model_sizes.h"

#include <math.h>

#include "base/list.h"
#include "base/text.h"

/* Whole names only, since custom parts such as the A100-SXM-64GB have names like a standard one. */
static const struct {
	const char *name;
	double multiprocessors;
} models[] = {
	{"Tesla V100-PCIE-16GB", 80},
	{"Tesla V100-PCIE-32GB", 80},
	{"Tesla V100-SXM2-16GB", 80},
	{"Tesla T4", 40},
	{"NVIDIA A10", 72},
	{"NVIDIA A30", 56},
	{"NVIDIA A40", 84},
	{"NVIDIA A100-PCIE-40GB", 108},
	{"NVIDIA A100-SXM4-40GB", 108},
	{"NVIDIA A100-SXM4-80GB", 108},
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
		if (text_equal(models[i].name, name))
			return models[i].multiprocessors;
	return NAN;
}
