#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "cli/capture_summary.h"
#include "cli/deliver.h"

enum { NAMES_SHOWN = 3, LONGEST_NAME = 60 };

static void append_name(char **line, const char *name)
{
	char *readable = readable_name(name);
	const bool is_long = strlen(readable) > LONGEST_NAME;

	text_append(line, "%.*s%s", LONGEST_NAME, readable, is_long ? "..." : "");
	free(readable);
}

static void tell_saved(const struct capture *capture)
{
	const uint64_t seen = capture->kernels.count + capture->unlisted_kernels;
	uint64_t launches = 0, kernels = 0;

	LIST_EACH(const struct seen_kernel, kernel, capture->kernels) {
		launches += kernel->saved;
		kernels += kernel->saved > 0;
	}
	if (seen == 0) {
		print_error("saved nothing: no kernel launch was seen. The program may not use the "
			    "GPU, or may do so in the background, under another user, in another "
			    "container, or without LD_PRELOAD");
		return;
	}

	char *which = kernels == seen ? text_format("%" PRIu64, seen)
				      : text_format("%" PRIu64 " of the %" PRIu64, kernels, seen);

	print_error("saved %" PRIu64 " launch%s of %s kernel%s in %s (%s)", launches,
		    plural_es(launches), which, plural(seen), capture->folder,
		    size_label(capture->data_size + capture->index_size).text);
	free(which);
}

static void tell_omitted(const struct capture *capture, enum unsaved_reason omission)
{
	char *names = NULL;
	uint64_t count = 0;

	LIST_EACH(const struct seen_kernel, kernel, capture->kernels) {
		if (kernel_omission(kernel) != omission || ++count > NAMES_SHOWN)
			continue;
		text_append(&names, "%s", count > 1 ? "; " : "");
		append_name(&names, kernel->name);
	}
	if (count > NAMES_SHOWN)
		text_append(&names, "; and %" PRIu64 " more", count - NAMES_SHOWN);
	if (count > 0)
		print_error("left out %s: %s", names, omission_words[omission]);
	free(names);
}

static void tell_doubts(const struct capture *capture, enum launch_doubt doubt, const char *words)
{
	uint64_t count = 0;

	LIST_EACH(const struct kernel_launch, launch, capture->launches)
		count += (launch->doubts & doubt) != 0;
	if (count > 0)
		print_error("for %" PRIu64 " of the launches, %s", count, words);
}

static void tell_fault(const struct program_fault *fault)
{
	char *where = NULL;

	if (fault->kernel) {
		text_append(&where,
			    fault->is_certain ? " in " : "; the last launch before it was ");
		append_name(&where, fault->kernel);
	}
	print_error("the program had a GPU fault (CUDA error %" PRIu64 ")%s", fault->status,
		    text_or(where, ""));
	free(where);
}

void tell_capture(const struct capture *capture)
{
	tell_saved(capture);
	for (enum unsaved_reason omission = NOT_OMITTED + 1; omission < OMISSION_COUNT; omission++)
		tell_omitted(capture, omission);
	if (capture->unlisted_kernels > 0)
		print_error("left out %" PRIu64 " more, for whose names there was no room",
			    capture->unlisted_kernels);
	if (capture->graph_launches > 0)
		print_error("left out %" PRIu64 " run%s of CUDA graphs", capture->graph_launches,
			    plural(capture->graph_launches));
	if (capture->lost_processes > 0)
		print_error("left out the later launches of %" PRIu64
			    " process%s that outlived the program or could not be followed",
			    capture->lost_processes, plural_es(capture->lost_processes));
	if (capture->end == END_UNKNOWN)
		print_error("the recording stopped before the program did, so later launches and "
			    "faults were not seen");
	tell_doubts(capture, DOUBT_CONCURRENT,
		    "other streams or threads may have changed the memory meanwhile");
	tell_doubts(capture, DOUBT_PARTIAL, "only a part of a very large allocation was saved");
	LIST_EACH(const struct program_fault, fault, capture->faults)
		tell_fault(fault);
	if (capture->end == END_SIGNALLED)
		print_error("the program was ended by signal %" PRIu64 " (%s)", capture->status,
			    strsignal((int)capture->status));
}
