/* Captures and code that are cut, damaged or made up. The sanitizers watch the mutations in CI. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/alloc.h"
#include "capture/made_code.h"
#include "capture/writer.h"
#include "reference/pattern.h"
#include "support/program.h"

/* Why the capture is refused, or "" if all of it can be read. */
static const char *refusal(const char *folder)
{
	struct capture capture;
	struct error error = {0};
	const bool ok = capture_open(folder, &capture, &error) && capture_verify(&capture, &error);

	capture_close(&capture);
	ck_assert(ok ? !error.reason[0] : error.code == CODE_BAD_FILE);
	return kept("%s", error.reason);
}

static void make_capture(void)
{
	assert_status(
		run_program("", "capture c -- %s constants forms", build_path("tests/bin/sample")),
		0);
	ck_assert_str_eq(refusal("c"), "");
}

static const struct {
	const char *damage, *reason;
} damages[] = {
	{"rm -r c", "c is not a capture: cannot read c/index: No such file"},
	{"rm c/data", "cannot read c/data"},
	{"rm c/index; mkfifo c/index", "it is not a regular file"},
	{"echo '{}' >c/index", "its index is something else"},
	{": >c/index", "cut short: its index has 0 of"},
	{"sed -i '$d' c/index", "cut short: its index has"},
	{"truncate -s -1 c/data", "cut short: its data has"},
	{"truncate -s 2G c/index", "larger than the limit"},
	{"sed -i '1s/ 1 / 12 /' c/index", "has format 12, and this program reads format 1"},
	{"sed -i '1s/ 0/ x/' c/index", "the first line of its index is wrong"},
	{"sed -i 's/\"x\":32/\"x\":33/' c/index", "its index does not match its hash"},
	{"printf x | dd of=c/data bs=1 seek=9 conv=notrunc", "its data at byte 0 does not match"},
	{"printf x | dd of=c/data bs=1 seek=4000 conv=notrunc", "does not match its hash"},
	/* What a kill leaves after the last whole entry is no damage. */
	{"printf '{\"launch\":{\"na' >>c/index; echo more >>c/data", ""},
};

START_TEST(damage_gets_a_clear_refusal)
{
	make_capture();
	assert_status(run_shell("", "%s", damages[_i].damage), 0);
	assert_contains(refusal("c"), damages[_i].reason);
	ck_assert(damages[_i].reason[0] || !refusal("c")[0]);
}
END_TEST

/* Writes the index with a header that fits it, as a faulty writer would. */
static void write_index(const char *entries, uint64_t size, uint64_t data_size)
{
	struct index_header header = {INDEX_HEADER_BYTES + size, data_size};
	char text[INDEX_HEADER_BYTES + 1];
	FILE *file = fopen("c/index", "wb");

	for (uint64_t start = 0, end = 1; end <= size; end++) {
		if (entries[end - 1] == '\n' || end == size) {
			header.digest = digest_after(header.digest, entries + start, end - start);
			start = end;
		}
	}
	index_header_print(&header, text);
	ck_assert(file && fputs(text, file) >= 0 && fwrite(entries, 1, size, file) == size &&
		  fclose(file) == 0);
}

static const struct {
	const char *edit, *reason;
} lies[] = {
	{"s/\"size\":1024,/\"size\":2048,/", "a region lies outside its allocation"},
	{"s/size\":1024/size\":2000000000000/g", "larger than any GPU's memory"},
	{"s/size\":1024/size\":102400/g", "hashes do not fit its memory"},
	{"s/\"x\":32/\"x\":0/", "impossible shape"},
	{"s/\"offset\":8,/\"offset\":800,/", "a parameter lies outside"},
	{"s/\"kernel\":1,/\"kernel\":77,/", "a launch has no kernel"},
	{"s/code\":{\"offset\":0/code\":{\"offset\":99999999/", "refers to data past its end"},
	{"s/^{/[/", "an entry is not JSON"},
};

static struct index_header header_of(const char *index)
{
	struct index_header header;

	ck_assert(index_header_parse(index, &header));
	return header;
}

START_TEST(an_index_with_a_right_hash_is_still_checked)
{
	make_capture();

	const char *entries = run_shell("", "sed '1d; %s' c/index", lies[_i].edit).out;

	write_index(entries, strlen(entries), header_of(read_text("c/index")).data_size);
	assert_contains(refusal("c"), lies[_i].reason);
}
END_TEST

/* Changes a few places, and now and then cuts the end off. Gives the new size. */
static uint64_t mutate(char *bytes, uint64_t size, uint64_t seed)
{
	static const char telling[] = "\x00\x01\x7f\x80\xff"
				      "09\"{},;(";

	for (uint64_t i = 0; i <= seed % 4; i++) {
		const uint64_t random = scramble(8 * seed + i), at = (random >> 24) % size;

		if (random % 8 == 0)
			memset(bytes + at, 0xff, smaller(8, size - at));
		else if (random % 8 < 4)
			bytes[at] = telling[(random >> 8) % (sizeof(telling) - 1)];
		else
			bytes[at] = (char)(bytes[at] ^ 1 << (random >> 8) % 8);
	}
	return seed % 16 ? size : scramble(seed) % size;
}

START_TEST(mutated_captures_are_read_or_refused)
{
	enum { ROUNDS = 500 };
	uint64_t refused = 0;

	make_capture();

	const char *index = read_text("c/index");

	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		char *entries = text_copy(index + INDEX_HEADER_BYTES);

		write_index(entries, mutate(entries, strlen(entries), seed),
			    header_of(index).data_size);
		refused += refusal("c")[0] != '\0';
		free(entries);
	}
	ck_assert(refused > ROUNDS / 2 && refused < ROUNDS);
}
END_TEST

static const char *const images[] = {"ptx", "cubin", "plain", "lz4", "zstd"};

static struct contents image_named(const char *name)
{
	const struct contents ptx = {keep(text_copy(made_ptx)), strlen(made_ptx)},
			      cubin = made_cubin();
	const uint64_t flags = text_equal(name, "lz4")	  ? MADE_LZ4
			       : text_equal(name, "zstd") ? MADE_ZSTD
							  : 0;
	const struct contents fat =
		made_fatbin((struct made_entry[]){{FATBIN_CUBIN, 90, flags, cubin},
						  {FATBIN_PTX, 80, flags, ptx}},
			    2);

	keep(cubin.bytes);
	keep(fat.bytes);
	return text_equal(name, "ptx") ? ptx : text_equal(name, "cubin") ? cubin : fat;
}

START_TEST(mutated_code_is_read_or_refused)
{
	enum { ROUNDS = 3000 };
	const struct contents image = image_named(images[_i]);
	char *copy = keep(allocate(image.size, 1));
	uint64_t found = 0;

	ck_assert(read_as_code(image.bytes, image.size));
	for (uint64_t seed = 0; seed < ROUNDS; seed++)
		found += read_as_code(
			copy, mutate(memcpy(copy, image.bytes, image.size), image.size, seed));
	ck_assert(found > 0 && found < ROUNDS);
}
END_TEST

START_TEST(a_write_that_fails_costs_only_its_launch)
{
	const struct contents large = {keep(allocate(MIB, 1)), MIB}, small = {large.bytes, KIB};
	struct capture_writer writer;
	struct stored_piece piece;

	ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR &&
		  setrlimit(RLIMIT_FSIZE, &(struct rlimit){MIB / 2, RLIM_INFINITY}) == 0);
	ck_assert(capture_writer_open(&writer, "c", GIB, &(struct error){0}));
	capture_begin_launch(&writer, 1);
	ck_assert_int_eq(capture_store_whole(&writer, small, &piece), NOT_OMITTED);
	ck_assert_int_eq(capture_store_whole(&writer, large, &piece), OMITTED_FOR_DISK);
	capture_drop_launch(&writer);
	ck_assert_int_eq(capture_store_whole(&writer, small, &piece), NOT_OMITTED);
	ck_assert_uint_eq(writer.written.data_size, KIB);

	/* As on a disk that has no more than the reserve free. */
	writer.disk_reserve = UINT64_MAX;
	capture_begin_launch(&writer, 1);
	ck_assert_int_eq(capture_store_whole(&writer, (struct contents){large.bytes, 1}, &piece),
			 OMITTED_FOR_DISK);
	capture_writer_close(&writer);
	ck_assert_str_eq(refusal("c"), "");
}
END_TEST

TEST_MAIN(EACH(damage_gets_a_clear_refusal, damages),
	  EACH(an_index_with_a_right_hash_is_still_checked, lies),
	  ONCE(mutated_captures_are_read_or_refused), EACH(mutated_code_is_read_or_refused, images),
	  ONCE(a_write_that_fails_costs_only_its_launch))
