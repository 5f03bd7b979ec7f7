/* An experiment for one bad multiprocessor: each, and the copy engine, rereads the wrong word. */
#include "workload/diagnose/experiments.h"

/* A round has eight reads by each multiprocessor. Four make one stand out even among two. */
enum { READER_ROUNDS = 4 };

static void reread(struct diag_context *diag, uint64_t offset, uint64_t expected,
		   struct rereads *rereads, struct peeks *peeks)
{
	struct session *session = diag->session;

	*peeks = (struct peeks){0};
	if (diag_continues(diag))
		(void)word_peek(&session->loader, &session->arena, offset, expected, peeks);
	*rereads = (struct rereads){
		.sms = peeks->sms,
		.wrong_sm = UNKNOWN,
		.wrong = peeks->sms > 0 ? answer_of(peeks->majority != expected) : ANSWER_UNKNOWN,
		.engine_wrong = answer_of(diag_read(diag, offset) != expected),
	};
	for (uint64_t sm = 0; sm < SM_SLOTS; sm++) {
		if (peeks->reads[sm] >= 2 && peeks->wrong_reads[sm] == peeks->reads[sm]) {
			rereads->wrong_sms++;
			rereads->wrong_sm = sm;
		}
	}
}

void reread_suspect(struct diag_context *diag, uint64_t expected, struct rereads *rereads)
{
	struct peeks peeks;

	reread(diag, diag->observed->fault.offset, expected, rereads, &peeks);
}

static struct readers worst_reader(const struct error_count by_sm[SM_SLOTS])
{
	struct readers readers = {0};

	for (uint64_t sm = 0; sm < SM_SLOTS; sm++)
		if (by_sm[sm].wrong > by_sm[readers.sm].wrong)
			readers.sm = sm;
	for (uint64_t sm = 0; sm < SM_SLOTS; sm++)
		error_count_add(sm == readers.sm ? &readers.reads : &readers.others,
				by_sm[sm].tried, by_sm[sm].wrong);
	if (readers.reads.wrong == 0)
		readers.sm = UNKNOWN;
	return readers;
}

bool try_readers(struct diag_context *diag)
{
	struct investigation *observed = diag->observed;
	const uint64_t offset =
		smaller(observed->fault.offset, diag->session->arena.bytes - WORD_BYTES);
	struct error_count by_sm[SM_SLOTS] = {0};
	struct peeks peeks;

	for (int round = 0; round < READER_ROUNDS; round++) {
		diag_write(diag, offset, observed->fault.expected);
		reread(diag, offset, observed->fault.expected, &observed->after_rewrite, &peeks);
		for (uint64_t sm = 0; sm < SM_SLOTS; sm++)
			error_count_add(&by_sm[sm], peeks.reads[sm], peeks.wrong_reads[sm]);
	}
	observed->readers = worst_reader(by_sm);
	return true;
}
