/* Works out a card's highest possible rates, so that a figure above them is known to be false. */
#include "analysis/health/ceilings.h"

#include <math.h>
#include <string.h>

#include "analysis/health/pcie.h"
#include "base/number.h"

/* Event times are coarse, and clocks are given in whole megahertz. */
#define TIMING_SLACK 1.02

/* An H100 has counted 2069 cycles a microsecond, where NVML gives 1980 as its top clock. */
#define CLOCK_SLACK 1.1

/* A laptop's GPU boosts to over twice its rated clock. */
#define MOST_BOOST 2.5

/* The most that any multiprocessor does in a cycle, and the least that a load or a call takes. */
enum { MOST_FP32_LANES = 128, MOST_FP64_LANES = 64, MOST_FP64_PRODUCTS = 128 };
enum { MOST_BYTES = 128, FEWEST_CYCLES = 16 };

/* L2 is held to its multiprocessors' rate, but never to less than this many times DRAM's. */
enum { L2_OVER_DRAM = 4 };

/* Twice that of Grace's NVLink to its GPU, one way. */
#define FASTEST_HOST_LINK_GBPS 900.0

static double highest_mhz(const struct gpu_record *gpu)
{
	const double top = gpu->board.max_core_mhz + fmax(gpu->board.core_offset_mhz, 0);

	return CLOCK_SLACK * fmax(isnan(top) ? MOST_BOOST * gpu->device.core_mhz : top,
				  gpu->health.load.core_mhz);
}

static double cycles_per_nanosecond(const struct gpu_record *gpu, double mhz)
{
	return real_of(gpu->device.multiprocessors) * mhz / 1000;
}

static double tflops_of(const struct gpu_record *gpu, double products_per_cycle, double mhz)
{
	return 2 * products_per_cycle * cycles_per_nanosecond(gpu, mhz) / 1000;
}

/* 16-bit products per cycle on a generation's best card, with a wide margin for future ones. */
static double most_tensor_products(unsigned int capability)
{
	if (capability < 90 || capability / 10 == 12)
		return 1024;
	if (capability < 100)
		return 2048;
	return capability < 120 ? 4096 : 32768;
}

/* A row's name holds its type. One that names none may be of the fastest, which has 8 bits. */
static double most_products(const struct gpu_record *gpu, const char *row)
{
	const double tensor = most_tensor_products(device_capability(&gpu->device));

	if (text_equal(row, "fp32"))
		return MOST_FP32_LANES;
	if (strstr(row, "fp64"))
		return text_equal(row, "fp64") ? MOST_FP64_LANES : MOST_FP64_PRODUCTS;
	if (strstr(row, "tf32"))
		return tensor / 2;
	return strstr(row, "16") ? tensor : 2 * tensor;
}

static double sm_bandwidth_ceiling(const struct gpu_record *gpu)
{
	return MOST_BYTES * cycles_per_nanosecond(gpu, highest_mhz(gpu));
}

static double l2_ceiling(const struct gpu_record *gpu)
{
	const double by_sms = sm_bandwidth_ceiling(gpu);

	return isnan(by_sms) ? NAN : fmax(by_sms, L2_OVER_DRAM * device_bus_gbps(&gpu->device));
}

/* The peak bandwidth, at the clock under load if that is higher, plus what L2 could add. */
static double dram_ceiling(const struct gpu_record *gpu, const struct result *result)
{
	const double overclock = fmax(gpu->health.load.memory_mhz / gpu->device.memory_mhz, 1);
	const double cached =
		(double)or_zero(gpu->device.l2_bytes) / (double)result->working_set_bytes;

	return fmin(result->peak_gbps * overclock / (1 - fmin(cached, 1)), l2_ceiling(gpu));
}

double peer_ceiling(const struct gpu_record *gpu)
{
	const struct nvlinks *nvlinks = &gpu->board.nvlinks;
	const double by_nvlink = nvlinks->count == 0 ? 0 : real_of(nvlinks->count) * nvlinks->gbps;

	/* Grace's GPUs also reach each other through their CPUs. */
	if (isnan(by_nvlink) || isnan(pcie_ceiling(gpu)))
		return l2_ceiling(gpu);
	return TIMING_SLACK * (by_nvlink + pcie_ceiling(gpu));
}

static double bandwidth_ceiling(const struct gpu_record *gpu, const struct result *result)
{
	const double ways = result->flags & RESULT_BOTH_WAYS ? 2 : 1;

	/* A test's own row adds up steps of every kind, and has the reach of the first. */
	if (result->reach != REACH_DRAM && result == result_find(&gpu->tests, result->name))
		return l2_ceiling(gpu);
	switch (result->reach) {
	case REACH_DRAM:
		return dram_ceiling(gpu, result);
	case REACH_SHARED:
		return sm_bandwidth_ceiling(gpu);
	case REACH_LINK:
		return gpu->device.integrated
			       ? l2_ceiling(gpu)
			       : ways * fmin(pcie_ceiling(gpu), FASTEST_HOST_LINK_GBPS);
	default:
		return l2_ceiling(gpu);
	}
}

bool is_impossible(const struct gpu_record *gpu, const struct result *result)
{
	const double median = result_spread(result).median;
	const double mhz = highest_mhz(gpu);
	const double shortest_ns = FEWEST_CYCLES * 1000 / mhz;

	switch (result->unit) {
	case UNIT_NANOSECONDS:
		return median < shortest_ns;
	case UNIT_PER_SECOND:
		return median > 1e9 / shortest_ns;
	case UNIT_TFLOPS:
		return median >
		       TIMING_SLACK *
			       tflops_of(gpu, most_products(gpu, text_or(result->name, "")), mhz);
	default:
		return median > TIMING_SLACK * bandwidth_ceiling(gpu, result);
	}
}
