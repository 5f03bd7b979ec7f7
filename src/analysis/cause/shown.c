/*
 * Each shows_X() says whether the experiments on a wrong word (the suspect) prove cause X, even
 * beside another fault; record/investigation.h describes their counts. A control is the same work
 * without the part in doubt, and a wire is a DRAM pin. Hardware is shown by what no miscompile can
 * do: spoil a word that only the driver wrote and read, or vary on the same data.
 */
#include "analysis/cause/rules.h"
#include "analysis/cause/traits.h"
#include "analysis/statistics/significance.h"

/* Two bad cells explain at most two places, or two bits of a sector. */
enum { MORE_THAN_TWO = 3 };

/* Two bad wires cannot explain this many, even with one stray error. */
enum { MANY_WIRES = 4 };

/* This many errors on one wire are beyond CHANCE, so their scatter is meaningful too. */
enum { ENOUGH_ERRORS = 6 };

/* A control is clean if it fails this many times less often; it may have a fault of its own. */
enum { MARGIN = 8 };

static bool far_above(struct error_count seen, struct error_count control)
{
	return is_significant(seen, control, 1) &&
	       (double)seen.wrong * (double)control.tried >=
		       MARGIN * (double)control.wrong * (double)seen.tried;
}

/* Errors in downloads count only if the link alone causes far fewer. */
static bool exceeds_link_errors(const struct investigation *observed, uint64_t words,
				uint64_t wrong)
{
	return far_above((struct error_count){words, wrong}, observed->link.direct);
}

static bool is_scattered(const struct error_traits *words)
{
	return words->slight >= ENOUGH_ERRORS && words->wires >= MANY_WIRES;
}

static bool is_on_one_wire(const struct error_traits *words)
{
	return words->wires < MANY_WIRES && words->wire_positions >= MORE_THAN_TWO &&
	       exceeds_share((struct error_count){words->slight, words->on_wire}, 1.0 / PINS,
			     WIRES);
}

static bool is_misplaced(const struct error_traits *words)
{
	return words->misplaced >= MORE_THAN_TWO && words->sweeps >= 2;
}

/* Whether misreads have this trait, and neither one multiprocessor nor the link explains them. */
static bool misreads_are(const struct investigation *observed,
			 bool (*like)(const struct error_traits *))
{
	const struct traffic *traffic = &observed->traffic;

	return (like(&traffic->misread) &&
		(traffic->misread.sms > 1 || traffic->copied.count >= MORE_THAN_TWO)) ||
	       (like(&traffic->misdownloaded) &&
		exceeds_link_errors(observed, traffic->cpu_words, traffic->misdownloaded.count));
}

bool host_place_is_bad(const struct host_trial *host)
{
	return is_significant(host->place, host->others, HOST_PLACES);
}

bool shows_host_memory(const struct investigation *observed)
{
	return observed->host_buffer_wrong == ANSWER_YES;
}

bool shows_host_link(const struct investigation *observed)
{
	const struct link_trial *link = &observed->link;

	if (link->places < ENOUGH_ERRORS || link->positions < MORE_THAN_TWO)
		return false;
	/* Over a very bad link no kernel can prove its work, and only the direct words are left. */
	return far_above(link->transfers, link->kernels) ||
	       (link->unlike_places >= ENOUGH_ERRORS &&
		(link->on_device.tried == 0 || far_above(link->direct, link->on_device)));
}

bool shows_shared_memory(const struct investigation *observed)
{
	return observed->fault.space == SPACE_SHARED &&
	       exceeds_share(
		       (struct error_count){observed->replays.failed, observed->replays.same_sm},
		       1 / (double)observed->multiprocessors, 1);
}

static bool one_reader_fails(const struct investigation *observed)
{
	const struct readers *readers = &observed->readers;

	return observed->after_rewrite.engine_wrong == ANSWER_NO &&
	       2 * readers->reads.wrong >= readers->reads.tried &&
	       is_significant(readers->reads, readers->others, observed->multiprocessors);
}

/*
 * This points to a bad L1, which only one test reads. Bad memory or a miscompile that corrupts
 * several blocks' tiles would affect several multiprocessors.
 */
bool replays_keep_to_one_sm(const struct investigation *observed)
{
	const struct replays *replays = &observed->replays;

	return observed->fault.space == SPACE_DEVICE && replays->fleeting == replays->failed &&
	       replays->same_sm == replays->failed && observed->sms == 1 &&
	       observed->highest_offset - observed->lowest_offset >= TILES_BYTES;
}

bool replays_follow_one_sm(const struct investigation *observed)
{
	const uint64_t failed = observed->replays.failed;

	return replays_keep_to_one_sm(observed) &&
	       exceeds_share((struct error_count){failed, failed},
			     1 / (double)observed->multiprocessors, 1);
}

/* One burst of errors also falls to one multiprocessor, so only separate sweeps count. */
bool shows_one_sm(const struct investigation *observed)
{
	const struct traffic *traffic = &observed->traffic;
	const uint64_t sweeps = traffic->misread.sweeps;

	return one_reader_fails(observed) || replays_follow_one_sm(observed) ||
	       (traffic->on_every_sm && traffic->misread.sms == 1 && traffic->copied.count == 0 &&
		exceeds_share((struct error_count){sweeps, sweeps},
			      1 / (double)observed->multiprocessors, observed->multiprocessors));
}

uint64_t sm_that_misreads(const struct investigation *observed)
{
	if (one_reader_fails(observed))
		return observed->readers.sm;
	return replays_follow_one_sm(observed) ? observed->fault.sm : observed->traffic.misread.sm;
}

uint64_t sm_of_suspect(const struct investigation *observed)
{
	return observed->fault.sm;
}

bool shows_cache(const struct investigation *observed)
{
	return observed->cache_only.failed >= MORE_THAN_TWO;
}

/* The sector's other words are the control: they share its row, wires and path to the host. */
static bool exceeds_neighbours(const struct cell_trial *cell, uint64_t wrong, uint64_t theirs)
{
	return is_significant((struct error_count){cell->writes, wrong},
			      (struct error_count){(SECTOR_WORDS - 1) * cell->writes, theirs},
			      MOST_SUSPECTS);
}

bool cell_is_stuck(const struct cell_trial *cell)
{
	return cell->at_once.tried > 0 && cell->at_once.wrong == cell->at_once.tried &&
	       exceeds_neighbours(cell, cell->wrong, cell->neighbours_wrong);
}

bool cell_decays(const struct cell_trial *cell)
{
	return is_significant(cell->waited, cell->at_once, MOST_SUSPECTS);
}

bool cell_is_disturbed(const struct cell_trial *cell)
{
	return is_significant(cell->disturbed, cell->at_once, MOST_SUSPECTS);
}

/* A marginal cell may need the data and the load of a real test. */
static bool cell_keeps_failing_tests(const struct investigation *observed)
{
	const struct replays *replays = &observed->replays;

	return observed->kernel_only.same_cell >= MORE_THAN_TWO ||
	       (observed->earlier_inquiries > 0 && observed->places_so_far <= MOST_SUSPECTS &&
		replays->failed < replays->rounds);
}

bool shows_stored_bit(const struct investigation *observed)
{
	const struct cell_trial *cell = &observed->cell;
	const bool is_weak = exceeds_neighbours(cell, cell->wrong, cell->neighbours_wrong);

	if (!observed->evicted)
		return false;
	return cell_is_stuck(cell) ||
	       (cell->waited.wrong < cell->waited.tried &&
		MARGIN * cell->wrong_in_cache <= cell->wrong &&
		(is_weak || cell_is_disturbed(cell) || cell_keeps_failing_tests(observed)));
}

bool shows_retention(const struct investigation *observed)
{
	return cell_decays(&observed->cell);
}

/* A random value does not turn up at another offset by chance. */
bool shows_address_line(const struct investigation *observed)
{
	return observed->cell.overwritten >= 2 || misreads_are(observed, is_misplaced);
}

bool shows_region(const struct investigation *observed)
{
	const struct memory_map *map = &observed->map;

	return map->sectors.wrong >= MORE_THAN_TWO &&
	       exceeds_link_errors(observed, map->words.tried, map->words.wrong);
}

bool shows_data_line(const struct investigation *observed)
{
	const struct memory_map *map = &observed->map;

	return (is_on_one_wire(&map->wrong) &&
		exceeds_link_errors(observed, map->words.tried, map->wrong.on_wire)) ||
	       misreads_are(observed, is_on_one_wire) ||
	       is_on_one_wire(&observed->traffic.stored_by_driver);
}

bool shows_write_path(const struct investigation *observed)
{
	const struct cell_trial *cell = &observed->cell;
	const struct traffic *traffic = &observed->traffic;

	/* The driver fills with one value, which may be too gentle; it copies random data. */
	return exceeds_neighbours(cell, cell->dropped_writes, cell->neighbours_dropped) ||
	       is_scattered(&traffic->stored_by_driver) ||
	       (is_scattered(&traffic->stored_by_kernel) && is_scattered(&traffic->copied) &&
		traffic->misread.count + traffic->misdownloaded.count == 0);
}

bool shows_read_path(const struct investigation *observed)
{
	return misreads_are(observed, is_scattered);
}

static uint64_t non_copy_errors(const struct traffic *traffic)
{
	return traffic->misread.count + traffic->misdownloaded.count +
	       traffic->stored_by_driver.count + traffic->stored_by_kernel.count + traffic->unclear;
}

bool shows_copy_engine(const struct investigation *observed)
{
	const struct traffic *traffic = &observed->traffic;
	const struct error_traits *copied = &traffic->copied;
	const uint64_t others = non_copy_errors(traffic);
	const bool is_one_cell = copied->slight == copied->count && copied->wires < MORE_THAN_TWO &&
				 copied->wire_positions < MORE_THAN_TWO;

	return !is_one_cell && copied->count >= MARGIN * others &&
	       is_significant(
		       (struct error_count){traffic->rounds, copied->sweeps},
		       (struct error_count){traffic->rounds, smaller(others, traffic->rounds)}, 1);
}

/* Slower code also hides marginal hardware, but not all over the GPU at low load. */
bool shows_compiler(const struct investigation *observed)
{
	const struct jit_trial *jit = &observed->jit;

	return jit->other_failed == 0 && 2 * jit->failed >= jit->rounds &&
	       jit->places >= MORE_THAN_TWO && (jit->sms != 1 || observed->multiprocessors == 1) &&
	       is_significant((struct error_count){jit->rounds, jit->failed},
			      (struct error_count){jit->rounds, 0}, 1);
}

bool has_recurred(const struct investigation *observed)
{
	const struct cell_trial *cell = &observed->cell;
	const struct traffic *traffic = &observed->traffic;
	const uint64_t in_tests = observed->later_words + observed->earlier_inquiries;
	const uint64_t at_cell = cell->wrong + cell->wrong_in_cache + cell->dropped_writes +
				 cell->disturbed.wrong + cell->waited.wrong + cell->overwritten;
	const uint64_t elsewhere = observed->readers.reads.wrong + observed->link.transfers.wrong +
				   observed->link.on_device.wrong + observed->link.direct.wrong +
				   observed->map.words.wrong + observed->cache_only.failed +
				   observed->survey.words.wrong + observed->host.place.wrong;

	return (in_tests > 0 && !observed->is_injected) || observed->replays.failed > 0 ||
	       at_cell > 0 || elsewhere > 0 ||
	       non_copy_errors(traffic) + traffic->copied.count + traffic->repeats > 0;
}

/* A word that was only misread never flipped, so it is no transient fault. */
bool shows_transient(const struct investigation *observed)
{
	return observed->is_complete && observed->replays.rounds > 0 && !has_recurred(observed) &&
	       (investigation_is_stored(observed) || observed->fault.space == SPACE_SHARED ||
		observed->fault.space == SPACE_PRODUCT);
}
