/*
 * The causes of wrong data. A row has the cause, its meaning and advice for the report, the
 * experiments that test it, the predicates that prove it and rule it out, and its lookalikes: the
 * causes that could give the same evidence. A new cause also needs a name in CAUSES of
 * record/investigation.h, and a new experiment a row in workload/diagnose/diagnose.c and
 * evidence.c.
 */
#include "analysis/advice.h"
#include "analysis/cause/cause.h"
#include "analysis/cause/rules.h"

/* All evidence about the card passes through these parts. */
#define DATA_PATH (SET_OF(CAUSE_HOST_MEMORY) | SET_OF(CAUSE_HOST_LINK) | SET_OF(CAUSE_COMPILER))

/* For evidence that rests on what kernels computed, such as the patterns that they wrote. */
#define COMPUTATION (DATA_PATH | SET_OF(CAUSE_ARITHMETIC))

#define WITH(experiment) SET_OF(EXPERIMENT_##experiment)

const struct cause_row cause_table[CAUSE_COUNT] = {
	{
		CAUSE_HOST_MEMORY,
		"the host's RAM is bad, not the GPU",
		{"Turn off any overclock of the host's RAM (XMP, EXPO), and test it with "
		 "memtest86+.",
		 "Then run this again, since bad RAM can hide a fault of the card."},
		/* The host buffer ends with the test, so it is tested at the mismatch. */
		.is_shown = shows_host_memory,
		.is_ruled_out = not_host_memory,
		.lookalikes = SET_OF(CAUSE_COMPILER),
	},
	{
		CAUSE_HOST_LINK,
		"data is damaged between the host and the GPU",
		{"Reseat the card, remove any riser, and try another slot or a lower PCIe "
		 "generation. Then run this again, since a bad link can hide a fault of the card.",
		 "Test the host's RAM as well, since PCIe's checksum catches most errors on the "
		 "link."},
		.experiments = WITH(LINK),
		.is_shown = shows_host_link,
		.is_ruled_out = not_host_link,
		.lookalikes = SET_OF(CAUSE_HOST_MEMORY) | SET_OF(CAUSE_COMPILER),
	},
	{
		CAUSE_SHARED_MEMORY,
		"a bad cell in one multiprocessor's shared memory",
		{STOCK_CORE, RETURN_IT},
		.experiments = WITH(REPLAY),
		.is_shown = shows_shared_memory,
		.is_ruled_out = not_shared_memory,
		.lookalikes = COMPUTATION,
		.sm = sm_of_suspect,
	},
	{
		CAUSE_ONE_SM,
		"one multiprocessor misreads memory",
		{STOCK_CORE, RETURN_IT},
		.experiments = WITH(READERS) | WITH(TRAFFIC),
		.is_shown = shows_one_sm,
		.is_ruled_out = not_one_sm,
		.lookalikes = COMPUTATION,
		.sm = sm_that_misreads,
	},
	{
		CAUSE_CACHE,
		"a bad cell in the GPU's L2 cache",
		{STOCK_CORE, RETURN_IT},
		.experiments = WITH(CACHE),
		.is_shown = shows_cache,
		.is_ruled_out = not_cache,
		.lookalikes = DATA_PATH,
	},
	{
		CAUSE_STORED_BIT,
		"a bad cell in the GPU's memory",
		{"This is a hardware fault, which no driver can fix.", RETURN_IT},
		.experiments = WITH(CELL) | WITH(DISTURB) | WITH(MARCH) | WITH(WAIT),
		.is_shown = shows_stored_bit,
		.is_ruled_out = not_stored_bit,
		.lookalikes = DATA_PATH | SET_OF(CAUSE_CACHE) | SET_OF(CAUSE_RETENTION),
	},
	{
		CAUSE_RETENTION,
		"a cell in the GPU's memory does not keep its value",
		{"Check the memory's cooling, since heat makes this worse.", RETURN_IT},
		.experiments = WITH(CELL) | WITH(WAIT),
		.is_shown = shows_retention,
		.is_ruled_out = not_retention,
		.lookalikes = DATA_PATH,
	},
	{
		CAUSE_ADDRESS_LINE,
		"data goes to, or comes from, the wrong address in the GPU's memory",
		{"Power the machine off and on, and run this again.", RETURN_IT},
		.experiments = WITH(LINK) | WITH(DISTURB) | WITH(TRAFFIC),
		.is_shown = shows_address_line,
		.is_ruled_out = not_address_line,
		.lookalikes = COMPUTATION,
	},
	{
		CAUSE_REGION,
		"a row, bank or channel of the GPU's memory does not store data",
		{"This is a hardware fault, which no driver or clock setting can fix.",
		 "Return the card with this report."},
		.experiments = WITH(LINK) | WITH(MAP),
		.is_shown = shows_region,
		.is_ruled_out = not_region,
		.lookalikes = DATA_PATH,
	},
	{
		CAUSE_DATA_LINE,
		"one wire between the GPU and its memory is bad",
		{"Run this again with a lower memory clock. A cracked solder joint often comes and "
		 "goes with heat, or as the card sags in its slot.",
		 RETURN_IT},
		.experiments = WITH(LINK) | WITH(MAP) | WITH(TRAFFIC),
		.is_shown = shows_data_line,
		.is_ruled_out = not_data_line,
		.lookalikes = COMPUTATION,
	},
	{
		CAUSE_WRITE_PATH,
		"writes to the GPU's memory are sometimes lost or damaged",
		{LOWER_CLOCK, RETURN_IT},
		.experiments = WITH(CELL) | WITH(TRAFFIC),
		.is_shown = shows_write_path,
		.is_ruled_out = not_write_path,
		.lookalikes = COMPUTATION,
	},
	{
		CAUSE_READ_PATH,
		"reads from the GPU's memory sometimes return wrong data",
		{LOWER_CLOCK, RETURN_IT},
		.experiments = WITH(LINK) | WITH(TRAFFIC),
		.is_shown = shows_read_path,
		.is_ruled_out = not_read_path,
		.lookalikes = COMPUTATION,
	},
	{
		CAUSE_COPY_ENGINE,
		"copies by the copy engine (cudaMemcpy) are corrupted, but copies by kernels are "
		"not",
		{"Try another driver.", RETURN_IT},
		.experiments = WITH(TRAFFIC),
		.is_shown = shows_copy_engine,
		.is_ruled_out = not_copy_engine,
		.lookalikes = DATA_PATH,
	},
	{
		CAUSE_COMPILER,
		"the kernels are compiled wrongly",
		{"Install another driver, and report this to NVIDIA with this record.",
		 "gpumemstress probe shows which JIT levels are safe."},
		.experiments = WITH(JIT),
		.is_shown = shows_compiler,
		.is_ruled_out = not_compiler,
		/* Marginal hardware, which slower code can hide. */
		.lookalikes =
			SET_OF(CAUSE_READ_PATH) | SET_OF(CAUSE_ONE_SM) | SET_OF(CAUSE_DATA_LINE),
	},
	{
		CAUSE_TRANSIENT,
		"a fault that did not come back",
		{SEE_IF_IT_RECURS, "If it fails again at stock clocks, suspect the card."},
		.experiments = WITH(REPLAY),
		.is_shown = shows_transient,
		.is_ruled_out = has_recurred,
	},
	/* arithmetic.c diagnoses these two. */
	{
		CAUSE_ARITHMETIC,
		"the GPU miscalculates",
		{STOCK_CORE, RETURN_IT},
	},
	{
		CAUSE_REGISTER_FILE,
		"a bad cell in one multiprocessor's registers",
		{STOCK_CORE, RETURN_IT},
	},
	/* datapath.c diagnoses this one. */
	{
		CAUSE_DATAPATH,
		"one multiprocessor damages data that it moves by one path",
		{STOCK_CORE, RETURN_IT},
	},
	/* peer.c diagnoses this one. */
	{
		CAUSE_PEER_LINK,
		"data is lost or damaged between GPUs",
		{"Reseat both cards, remove any riser, and try other slots or a lower PCIe "
		 "generation."},
	},
	{
		CAUSE_UNKNOWN,
		"the cause could not be determined",
		{"Change one thing at a time, and run this again: stock or lower clocks, another "
		 "driver, the card reseated, another machine. The change that cures it points to "
		 "the cause.",
		 COLLECT_MORE},
	},
};
