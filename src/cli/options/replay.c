#include "cli/options/replay.h"

#include "base/units.h"
#include "capture/writer.h"

bool take_kernel(struct settings *settings, const char *value, struct error *error)
{
	texts_add_once(&settings->capture.patterns, value);
	texts_add_once(&settings->job.replay.patterns, value);
	return value[0] ||
	       refuse(error, "give a part of a kernel's name, or a pattern such as 'gemm*'");
}

bool take_skip(struct settings *settings, const char *value, struct error *error)
{
	return (parse_time(value, &settings->capture.skip_seconds) &&
		settings->capture.skip_seconds <= 1e9) ||
	       refuse(error, "give a time, such as 90, 90s, 10m or 1h30m");
}

bool take_max_size(struct settings *settings, const char *value, struct error *error)
{
	if (!parse_size(value, &settings->capture.max_size))
		return refuse(error, "give a size such as 8G, 512M or 1.5GB");
	return settings->capture.max_size >= SMALLEST_CAPTURE ||
	       refuse(error, "the minimum is 64K; a number without a unit counts bytes");
}

void check_replay_options(struct settings *settings, struct error *error)
{
	const struct capture_request *capture = &settings->capture;
	struct replay_request *replay = &settings->job.replay;
	const bool has_program = capture->command.count > 0;

	if (replay->folder && has_program)
		refuse(error, "give --replay DIR or -- PROGRAM, and not both");
	if (settings_replay(settings) && settings->job.probe.ptx.path)
		refuse(error, "give --ptx for one kernel, or a capture or program, and not both");
	if (replay->patterns.count > 0 && !settings_replay(settings))
		refuse(error, "--kernel picks among the kernels of a capture, and needs --replay "
			      "DIR or a program");
	if ((capture->skip_seconds > 0 || capture->max_size > 0) && !has_program)
		refuse(error, "--skip and --max-size are for capturing, and need -- PROGRAM");
	/* The program has run already, before the first sub-run. */
	if (has_program && settings->parent)
		text_set(&replay->folder, settings->parent->job.replay.folder);
}
