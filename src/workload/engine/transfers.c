/* Steps between the host's memory and the GPU's. */
#include "workload/engine/steps.h"

static bool upload(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct region *region = step->writes;
	struct batch batch;

	host_fill(step->host, region, &step->leaves);
	session_heartbeat(pass->session);
	return batch_begin(&batch, pass->loader, NULL) &&
	       arena_upload(&pass->session->arena, region->offset, step->host->words,
			    region->bytes) &&
	       batch_end(&batch, outcome);
}

void pass_upload(struct pass *pass, struct region *region, const struct host_buffer *host,
		 struct pattern pattern)
{
	pass_step(pass, &(struct step){
				.name = "h2d",
				.counted = "sent",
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
	const struct region *region = step->checks;
	struct batch batch;

	if (!batch_begin(&batch, pass->loader, NULL) ||
	    !arena_download(&pass->session->arena, step->host->words, region->offset,
			    region->bytes) ||
	    !batch_end(&batch, outcome))
		return false;
	host_check(step->host, region, outcome);
	return true;
}

void pass_download(struct pass *pass, struct region *region, const struct host_buffer *host)
{
	pass_step(pass, &(struct step){
				.name = "d2h",
				.counted = "received",
				.reach = REACH_LINK,
				.checks = region,
				.host = host,
				.bytes_checked = region->bytes,
				.run = download,
			});
}
