/* Steps between the host's memory and the GPU's. */
#include "workload/engine/link_lock.h"
#include "workload/engine/steps.h"

static bool time_transfer(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct region *region = step->writes ? step->writes : step->checks;
	struct arena *arena = &pass->session->arena;
	uint64_t *words = step->host->words;
	const int lock =
		pass->measuring && !pass->is_experiment ? link_lock(pass->session) : NO_LINK_LOCK;
	struct batch batch;
	const bool ok =
		batch_begin(&batch, pass->loader, NULL) &&
		(step->writes ? arena_upload(arena, region->offset, words, region->bytes)
			      : arena_download(arena, words, region->offset, region->bytes)) &&
		batch_end(&batch, outcome);

	link_unlock(lock);
	return ok;
}

static bool upload(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	host_fill(step->host, step->writes, &step->leaves);
	session_heartbeat(pass->session);
	return time_transfer(pass, step, outcome);
}

void pass_upload(struct pass *pass, struct region *region, const struct host_buffer *host,
		 struct pattern pattern)
{
	pass_step(pass, &(struct step){
				.name = "h2d",
				.counted = "sent",
				.flags = RESULT_IN_TURN,
				.reach = REACH_LINK,
				.writes = region,
				.leaves = pattern,
				.moved_by = MOVED_BY_UPLOAD,
				.host = host,
				.bytes_pending = region->bytes,
				.run = upload,
			});
}

static bool download(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	if (!time_transfer(pass, step, outcome))
		return false;
	host_check(step->host, step->checks, outcome);
	return true;
}

void pass_download(struct pass *pass, struct region *region, const struct host_buffer *host)
{
	pass_step(pass, &(struct step){
				.name = "d2h",
				.counted = "received",
				.flags = RESULT_IN_TURN,
				.reach = REACH_LINK,
				.checks = region,
				.host = host,
				.bytes_checked = region->bytes,
				.run = download,
			});
}
