/*
 * Diagnoses wrong data between two GPUs. The link is blamed only if repeats of the transfer fail
 * while the controls, the same transfer within each GPU, do not. `inquiry` holds those counts.
 */
#include "analysis/cause/peer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/advice.h"
#include "analysis/cause/cause.h"
#include "analysis/cause/explain.h"
#include "analysis/statistics/significance.h"
#include "base/number.h"
#include "base/units.h"

enum { MOST_DIRECTIONS = 3 };

/* These causes can corrupt a transfer too rarely for the controls to show it. */
#define STILL_OPEN \
	(SET_OF(CAUSE_PEER_LINK) | SET_OF(CAUSE_TRANSIENT) | SET_OF(CAUSE_READ_PATH) | \
	 SET_OF(CAUSE_WRITE_PATH) | SET_OF(CAUSE_COPY_ENGINE))

/* The wrong data from one GPU to another. */
struct bad_path {
	const struct peer_link *first;
	const struct link_investigation *inquiry; /* may be NULL */
	uint64_t words;
	uint32_t wrong_methods;
	uint32_t right_methods;
};
typedef LIST_OF(struct bad_path) bad_paths;

bool link_is_to_blame(const struct link_investigation *observed)
{
	return observed && observed->controls.wrong == 0 &&
	       is_significant(observed->repeats, observed->controls, 1);
}

uint64_t gpu_in_all_pairs(const link_list *links, bool (*matches)(const struct peer_link *link))
{
	const struct peer_link *first = NULL;
	bool from_is_in_all = true;
	bool to_is_in_all = true;

	LIST_EACH(const struct peer_link, link, *links) {
		if (!matches(link))
			continue;
		first = first ? first : link;
		from_is_in_all &= link_touches(link, first->from);
		to_is_in_all &= link_touches(link, first->to);
	}
	if (from_is_in_all == to_is_in_all)
		return UNKNOWN;
	return from_is_in_all ? first->from : first->to;
}

static bool is_wrong(const struct peer_link *link)
{
	return link->bad_words > 0;
}

static struct bad_path bad_path_of(const link_list *links, uint64_t from, uint64_t to)
{
	struct bad_path path = {.inquiry = link_investigation_find(links, from, to)};

	LIST_EACH(const struct peer_link, link, *links) {
		if (link->from != from || link->to != to)
			continue;
		path.first = path.first || !is_wrong(link) ? path.first : link;
		path.words += link->bad_words;
		*(is_wrong(link) ? &path.wrong_methods : &path.right_methods) |= SET_OF(link->name);
	}
	return path;
}

/* Lists the directions in which the link is to blame, or the others if `shown` is false. */
static void list_bad_paths(const link_list *links, uint64_t gpu, bool shown, bad_paths *list)
{
	LIST_EACH(const struct peer_link, link, *links) {
		if (!is_wrong(link) || !link_touches(link, gpu))
			continue;

		const struct bad_path path = bad_path_of(links, link->from, link->to);

		if (path.first == link && link_is_to_blame(path.inquiry) == shown)
			*LIST_ADD(*list) = path;
	}
}

static void append_methods(char **text, uint32_t methods)
{
	for (enum method method = METHOD_UNKNOWN + 1; method < METHOD_COUNT; method++)
		if (methods & SET_OF(method))
			text_append(text, "%s%s", method_names[method],
				    methods >> method > 1 ? ", " : "");
}

static char *path_text(const struct bad_path *path)
{
	char *text = text_format("%" PRIu64 " wrong word%s from GPU %" PRIu64 " to GPU %" PRIu64
				 "%s, by ",
				 path->words, plural(path->words), path->first->from,
				 path->first->to, path->first->direct ? "" : " through the host");

	append_methods(&text, path->wrong_methods);
	return text;
}

static bool never_arrived(const struct link_investigation *observed)
{
	return observed->examined > 0 && observed->zeros + observed->old == observed->examined;
}

bool peer_data_was_only_lost(const link_list *links)
{
	LIST_EACH(const struct peer_link, link, *links)
		if (link->inquiry && !never_arrived(link->inquiry))
			return false;
	return true;
}

static void explain_investigation(const struct link_investigation *observed, text_list *evidence)
{
	if (never_arrived(observed))
		texts_add(evidence,
			  "Every call succeeded, but the data never arrived: of %" PRIu64
			  " wrong words examined, %" PRIu64 " were zero and %" PRIu64
			  " were what the target held before.",
			  observed->examined, observed->zeros, observed->old);
	else
		texts_add(evidence,
			  "The first was at 0x%" PRIx64 " of its transfer: expected 0x%016" PRIx64
			  ", found 0x%016" PRIx64 ". That transfer had %s wrong.",
			  observed->offset, observed->expected, observed->actual,
			  bits_label(observed->bits).text);
	if (observed->repeats.tried > 0)
		texts_add(evidence,
			  "Repeated with fresh data, it failed %" PRIu64 " of %" PRIu64
			  " times. The same move within each of the two GPUs failed %" PRIu64
			  " of %" PRIu64 " times.",
			  observed->repeats.wrong, observed->repeats.tried,
			  observed->controls.wrong, observed->controls.tried);
	if (observed->staged.tried > 0)
		texts_add(evidence,
			  "With peer access off, copies through the host failed %" PRIu64
			  " of %" PRIu64 " times.",
			  observed->staged.wrong, observed->staged.tried);
}

static void explain_path(const struct bad_path *path, text_list *evidence)
{
	char *text = path_text(path);

	if (path->right_methods) {
		text_append(&text, "; none by ");
		append_methods(&text, path->right_methods);
	}
	texts_add(evidence, "%s.", text);
	free(text);
	if (path->inquiry)
		explain_investigation(path->inquiry, evidence);
}

static void advise(const struct bad_path *path, uint64_t common, text_list *advice)
{
	const struct link_investigation *observed = path->inquiry;
	const struct peer_link *link = path->first;

	if (!link_is_to_blame(observed))
		texts_add(advice, COLLECT_MORE_ON_LINKS);
	else if (!link->direct || observed->staged.wrong > 0)
		texts_add(advice, "Copies through the host are damaged: test the host's RAM, "
				  "reseat both cards, and remove any riser.");
	else if (never_arrived(observed) && observed->staged.tried > 0)
		texts_add(advice,
			  "This points to the IOMMU, to ACS on a PCIe switch or root port, or to "
			  "the driver, and not to a card. Some drivers offer peer access on "
			  "GeForce cards that lack it, so on those try another driver first. On "
			  "bare metal, turn the IOMMU off (VT-d or AMD-Vi in the BIOS) or boot "
			  "with iommu=pt, and turn ACS off: lspci -vvv shows it as ACSCtl: "
			  "SrcValid+. In a guest, ask the host's operator. Until then, "
			  "NCCL_P2P_DISABLE=1 keeps NCCL off this path.");
	else if (link->route == ROUTE_NVLINK)
		texts_add(advice,
			  "Read the counters with nvidia-smi nvlink -e, and reseat any bridge. If "
			  "it fails after a reboot, send this report to the vendor.");
	else
		texts_add(advice, "%s", cause_row(CAUSE_PEER_LINK)->advice[0]);
	if (link->route == ROUTE_NVLINK && observed && never_arrived(observed))
		texts_add(advice, "This pair has NVLinks, so also restart any fabric manager, and "
				  "read its log.");
	if (common != UNKNOWN)
		texts_add(advice, "Start with GPU %" PRIu64 " and its slot.", common);
	texts_add(advice,
		  "To test this pair alone: gpumemstress check --test peer --device %" PRIu64
		  ",%" PRIu64,
		  link->from, link->to);
}

static struct diagnosis *diagnose(const bad_paths *list, uint64_t common)
{
	struct diagnosis *diagnosis = schema_new(&diagnosis_schema);
	const bool is_shown = link_is_to_blame(list->items->inquiry);

	diagnosis->cause = is_shown ? CAUSE_PEER_LINK : CAUSE_UNKNOWN;
	diagnosis->open = is_shown ? 0 : STILL_OPEN;
	for (uint64_t i = 0; i < smaller(list->count, MOST_DIRECTIONS); i++)
		explain_path(&list->items[i], &diagnosis->evidence);
	if (list->count > MOST_DIRECTIONS)
		texts_add(&diagnosis->evidence,
			  "In all, %" PRIu64 " directions to and from it failed.", list->count);
	if (common != UNKNOWN)
		texts_add(&diagnosis->evidence, "All the bad pairs share GPU %" PRIu64 ".", common);
	advise(list->items, common, &diagnosis->advice);
	return diagnosis;
}

void judge_peer_data(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	bad_paths list = {0};

	list_bad_paths(&record->links, gpu->index, true, &list);
	list_bad_paths(&record->links, gpu->index, false, &list);
	if (!list.items)
		return;

	const uint64_t common = gpu_in_all_pairs(&record->links, is_wrong);
	char *reason = path_text(list.items);

	gpu->diagnosis = diagnose(&list, common);
	if (list.count > 1)
		text_append(&reason, ", and in %" PRIu64 " more direction%s", list.count - 1,
			    plural(list.count - 1));
	text_append(&reason, ": %s", cause_meaning(gpu->diagnosis->cause));
	if (common != UNKNOWN)
		text_append(&reason, "; all the bad pairs share GPU %" PRIu64, common);
	notes_add(notes, CODE_WRONG_DATA, "%s", reason);
	free(reason);
	free(list.items);
}
