/* What a random program may use besides 32-bit integers. Its target may lack some of it. */
#ifndef GENERATOR_FEATURES_H
#define GENERATOR_FEATURES_H

enum program_feature {
	FEATURE_16_BIT = 1 << 0,
	FEATURE_64_BIT = 1 << 1,
	FEATURE_CARRY = 1 << 2,
	FEATURE_SATURATION = 1 << 3,
	FEATURE_CONVERSIONS = 1 << 4,
	FEATURE_PREDICATES = 1 << 5,
	FEATURE_BRANCHES = 1 << 6,
	FEATURE_LOOPS = 1 << 7,
	FEATURE_FP32 = 1 << 8,
	FEATURE_FP64 = 1 << 9,
	FEATURE_CONSTANT = 1 << 10,
	FEATURE_MEMORY = 1 << 11, /* shared, global and local, and barriers */
	FEATURE_WARP = 1 << 12,
	FEATURE_ATOMICS = 1 << 13,
	FEATURE_FP16 = 1 << 14,	  /* and FP8 */
	FEATURE_BF16 = 1 << 15,	  /* and TF32 */
	FEATURE_PACKED = 1 << 16, /* pairs of 16-bit integers, and dot products */
	FEATURE_MATRIX = 1 << 17,
	FEATURE_PAIRING = FEATURE_16_BIT | FEATURE_CONVERSIONS, /* to pack and unpack halves */
	FEATURE_COUNT = 18,
	FEATURES_ALL = (1 << FEATURE_COUNT) - 1,
};

#endif
