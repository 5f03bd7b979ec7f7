#include "generator/target.h"

#include <stdlib.h>

#include "base/list.h"
#include "base/number.h"

const struct ptx_needs set_needs[SET_COUNT] = {
	[SET_SM50] = {50, 60}, [SET_SM53] = {53, 60}, [SET_SM61] = {61, 60},
	[SET_SM70] = {70, 60}, [SET_SM75] = {75, 65}, [SET_SM80] = {80, 71},
	[SET_SM86] = {86, 72}, [SET_SM89] = {89, 81}, [SET_SM90] = {90, 81},
};

unsigned int ptx_version_knowing(unsigned int architecture)
{
	static const struct ptx_needs up_to[] = {
		{70, 60}, {72, 61},  {75, 63},	{80, 70},  {86, 71},  {87, 74}, {88, 90},
		{90, 78}, {101, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};

	for (size_t i = 0; i < ARRAY_LENGTH(up_to); i++)
		if (architecture <= up_to[i].architecture)
			return up_to[i].version;
	return 0;
}

unsigned int cuda_version_of(const char *release)
{
	char *end = NULL;
	const uint64_t major = release ? strtoul(release, &end, 10) : 0;

	if (!release || *end != '.')
		return 0;
	return (unsigned int)(1000 * smaller(major, 99) +
			      10 * smaller(strtoul(end + 1, NULL, 10), 9));
}

/* CUDA 13.2 has PTX 9.2. Nothing here is written for less than PTX 6.0. */
unsigned int ptx_version_of_cuda(unsigned int cuda_version)
{
	return cuda_version < 10000 ? 60 : (cuda_version / 1000 - 4) * 10 + cuda_version % 100 / 10;
}

struct program_target target_for(unsigned int architecture, unsigned int cuda_version)
{
	const unsigned int version = ptx_version_of_cuda(cuda_version);
	const unsigned int needed = ptx_version_knowing(architecture);
	enum instruction_set set = SET_COUNT - 1;

	while (set > SET_SM50 &&
	       (set_needs[set].architecture > architecture || set_needs[set].version > version))
		set--;
	return (struct program_target){
		needed && needed <= version ? architecture : set_needs[set].architecture, set};
}
