#include "cli/replay_input.h"

#include "capture/capture.h"
#include "cli/deliver.h"
#include "cli/subrun_record.h"

/* Damage is refused before any work begins. */
static bool is_sound(const char *folder, struct error *error)
{
	struct capture capture;
	const bool ok = capture_open(folder, &capture, error) && capture_verify(&capture, error);

	capture_close(&capture);
	return ok;
}

bool replay_input_begin(struct replay_input *input, const struct settings *settings,
			struct record *record)
{
	const char *folder = settings->job.replay.folder;
	struct error error = {0};
	bool ok = true;

	*input = (struct replay_input){*settings};
	if (!record_begin(record, settings))
		return false;
	if (folder) {
		ok = is_sound(folder, &error);
	} else if (settings->capture.command.count > 0) {
		ok = capture_temporarily(&settings->capture, settings->supervision.deadline,
					 &input->temporary, &error);
		input->settings.job.replay.folder = input->temporary.folder;
		if (ok && !subrun_may_start(settings, &record->problems))
			return false;
	}
	if (!ok)
		notes_add(&record->problems, error.code ? error.code : CODE_BAD_FILE, "%s",
			  error.reason);
	return ok;
}

void replay_input_end(struct replay_input *input)
{
	temporary_capture_remove(&input->temporary);
	input->settings.job.replay.folder = NULL;
}
