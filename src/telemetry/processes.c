/* Counts the compute jobs on a card, and the memory that others hold, from NVML's lists. */
#include "telemetry/processes.h"

#include <string.h>

#include "base/number.h"
#include "telemetry/host.h"

enum { MOST_PROCESSES = 256, NAME_SIZE = 256 };

struct processes {
	struct nvml_process items[MOST_PROCESSES];
	unsigned int count;
	uint64_t total; /* UNKNOWN without an answer; above the count if they did not fit */
};

static void list_processes(struct card *card, struct processes *processes,
			   nvml_status (*get)(nvml_device, unsigned int *, struct nvml_process *))
{
	unsigned int count = MOST_PROCESSES;
	const bool listed = get && card_answered(card, get(card->device, &count, processes->items));

	processes->count = listed ? count : 0;
	processes->total = listed || (get && card->status == MONITOR_TOO_SMALL) ? count : UNKNOWN;
}

static bool has_pid(const struct processes *processes, unsigned int pid)
{
	for (unsigned int i = 0; i < processes->count; i++)
		if (processes->items[i].pid == pid)
			return true;
	return false;
}

/* Our own CUDA calls may have started the MPS server. Only its clients are jobs. */
static bool is_mps_server(const struct card *card, unsigned int pid)
{
	char name[NAME_SIZE + 1] = "";

	return NVML_GOT(card->nvml, process_name, pid, name, NAME_SIZE) &&
	       strstr(name, "nvidia-cuda-mps-server");
}

/* A program that also draws, such as a browser, belongs to the desktop and is no job. */
uint64_t card_count_jobs(struct card *card)
{
	struct processes computing;
	struct processes drawing;
	struct processes clients;

	list_processes(card, &computing, card->nvml->compute_processes);
	if (computing.count == 0)
		return computing.total;
	list_processes(card, &drawing, card->nvml->graphics_processes);
	list_processes(card, &clients, card->nvml->mps_processes);

	uint64_t jobs = or_zero(clients.total);

	for (unsigned int i = 0; i < computing.count; i++) {
		const unsigned int pid = computing.items[i].pid;

		/* A Jetson lists process 0 when it is idle. */
		jobs += pid != 0 && !has_pid(&drawing, pid) && !has_pid(&clients, pid) &&
			!is_mps_server(card, pid);
	}
	return jobs;
}

static uint64_t subtract_desktop(struct card *card, uint64_t used)
{
	struct processes drawing;

	list_processes(card, &drawing, card->nvml->graphics_processes);
	for (unsigned int i = 0; i < drawing.count; i++)
		used -= smaller(used, or_zero(drawing.items[i].used_bytes));
	return used;
}

void card_read_memory(struct card *card, uint64_t numa_node, struct memory *memory)
{
	struct nvml_memory_2 newer = {MONITOR_VERSION(nvml_memory_2, 2U)};
	struct nvml_memory older = {0};

	if (!CARD_ASK(card, memory, &older))
		return;
	memory->card_bytes = older.total;
	/* Some cards report more in use than they have. Then only CUDA can say what is free. */
	if (larger(older.used, older.free) > older.total)
		return;
	memory->free_bytes = older.free;
	/* Linux puts whatever it likes in a node, so there a little use does not mean a job. */
	if (numa_node != UNKNOWN)
		memory->cache_bytes = smaller(or_zero(host_cache_bytes(numa_node)), older.used);
	else if (CARD_ASK(card, memory_2, &newer) && newer.used <= newer.total)
		memory->others_bytes = subtract_desktop(card, newer.used);
}
