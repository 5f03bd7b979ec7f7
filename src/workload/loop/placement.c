#include "workload/loop/placement.h"

/* A poll reads L2, in about a quarter of a microsecond. */
enum { POLLS_OF_A_TRY = 1 << 11, POLLS_OF_A_LAUNCH = 1 << 16, TRIES = 4 };

static bool follow(struct placement *placement, cuda_stream follower, cuda_stream leader)
{
	struct gpu *gpu = placement->loader->gpu;

	return GPU_CALL(gpu, event_record, placement->event, leader) &&
	       GPU_CALL(gpu, stream_follow, follower, placement->event, 0);
}

static bool await_arrivals(struct placement *placement, cuda_address slot, uint32_t least)
{
	return loop_kernel_queue(placement->loader, &kernel_await_arrivals, 1,
				 placement->loader->gpu->stream,
				 (void *[]){&slot, &placement->polls, &least});
}

/* The first wait may itself take the room of the last block, so it must end before the second. */
bool placement_begin(struct placement *placement, struct sm_range range, cuda_address slot)
{
	const uint32_t blocks = placement->sms * placement->blocks_per_sm;

	return range.width == 0 ||
	       (follow(placement, placement->stream, placement->loader->gpu->stream) &&
		loop_kernel_queue(placement->loader, &kernel_occupy, blocks, placement->stream,
				  (void *[]){&slot, &placement->polls, &range.first, &range.width,
					     &placement->sms}) &&
		await_arrivals(placement, slot, 1) && await_arrivals(placement, slot, blocks));
}

bool placement_end(struct placement *placement, struct sm_range range, cuda_address slot)
{
	cuda_stream stream = placement->loader->gpu->stream;

	return range.width == 0 || (loop_kernel_queue(placement->loader, &kernel_release_occupy, 1,
						      stream, (void *[]){&slot}) &&
				    follow(placement, stream, placement->stream));
}

bool placement_is_proven(const struct placement *placement, struct sm_range range,
			 const struct run_slot *slot)
{
	return range.width > 0 &&
	       slot->arrived_before == placement->sms * placement->blocks_per_sm &&
	       slot->stayed == (placement->sms - range.width) * placement->blocks_per_sm;
}

static bool try_out(struct placement *placement, cuda_address slot, struct run_slot *fetched)
{
	struct gpu *gpu = placement->loader->gpu;
	const struct sm_range range = {0, 1};
	const bool ok = GPU_CALL(gpu, device_set, slot, 0, sizeof(*fetched) / sizeof(uint32_t),
				 gpu->stream) &&
			placement_begin(placement, range, slot) &&
			placement_end(placement, range, slot) &&
			GPU_CALL(gpu, download, fetched, slot, sizeof(*fetched), gpu->stream) &&
			gpu_wait(gpu);

	placement->works = ok && placement_is_proven(placement, range, fetched);
	return ok;
}

bool placement_open(struct placement *placement, struct loader *loader, cuda_address slot,
		    struct run_slot *fetched)
{
	struct gpu *gpu = loader->gpu;
	int threads = 0;
	bool ok;

	*placement = (struct placement){.loader = loader,
					.sms = (uint32_t)gpu->facts->device.multiprocessors,
					.polls = POLLS_OF_A_TRY};
	ok = GPU_CALL(gpu, device_attribute, &threads, DEVICE_THREADS_PER_SM, gpu->device) &&
	     GPU_CALL(gpu, stream_create, &placement->stream, STREAM_NON_BLOCKING) &&
	     GPU_CALL(gpu, event_create, &placement->event, EVENT_NO_TIMING);
	placement->blocks_per_sm = (uint32_t)threads / kernel_occupy.threads;
	for (int i = 0; ok && !placement->works && i < TRIES; i++)
		ok = try_out(placement, slot, fetched);
	placement->polls = POLLS_OF_A_LAUNCH;
	return ok;
}
