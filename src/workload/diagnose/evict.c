#include "workload/diagnose/evict.h"

#include "kernel/word.h"

/* More than any cache line, and than what a miss fetches along with it. */
#define MARGIN (2 * KIB)

static uint64_t enough(const struct session *session)
{
	return L2_MULTIPLE * session->record->device.l2_bytes;
}

bool evictor_open(struct evictor *evictor, struct session *session)
{
	*evictor = (struct evictor){.session = session, .works = true};
	if (session->arena.bytes >= enough(session) + 2 * MARGIN)
		return true;
	if (!arena_create(&evictor->scratch, &session->gpu, enough(session), 0))
		return false;
	evictor->works = evictor->scratch.bytes == enough(session);
	return true;
}

bool evictor_close(struct evictor *evictor)
{
	return arena_destroy(&evictor->scratch);
}

static bool touch_gap(struct session *session, uint64_t start, uint64_t end, uint64_t *wanted)
{
	const uint64_t bytes = end > start ? smaller(end - start, *wanted) : 0;

	*wanted -= bytes;
	return bytes == 0 || range_touch(&session->loader, &session->arena, start, bytes);
}

bool evict(const struct evictor *evictor, uint64_t one, uint64_t other)
{
	struct session *session = evictor->session;
	const uint64_t low = round_down(smaller(one, other), MARGIN);
	const uint64_t high = round_down(larger(one, other), MARGIN);
	uint64_t wanted = enough(session) - evictor->scratch.bytes;

	return (evictor->scratch.bytes == 0 ||
		range_touch(&session->loader, &evictor->scratch, 0, evictor->scratch.bytes)) &&
	       touch_gap(session, 0, low, &wanted) &&
	       touch_gap(session, low + MARGIN, high, &wanted) &&
	       touch_gap(session, high + MARGIN, session->arena.bytes, &wanted);
}
