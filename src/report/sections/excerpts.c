/* The lines of a user's kernel that have undefined behaviour, or were compiled wrongly. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/compiler/replay_outcome.h"
#include "report/sections/sections.h"

/* A saved record may hold any number of lines. */
enum { MOST_KERNELS = 3, MOST_LINES = 24 };

static size_t common_indent(const struct code_line *lines, uint64_t count)
{
	size_t indent = SIZE_MAX;

	for (const struct code_line *line = lines; line < lines + count; line++)
		if (line->text && line->text[0])
			indent = smaller(indent, strspn(line->text, " "));
	return indent;
}

static void show_excerpt(struct document *document, const struct excerpt *excerpt)
{
	const uint64_t count = smaller(excerpt->lines.count, MOST_LINES);
	const struct code_line *first = excerpt->lines.items;
	const size_t indent = common_indent(first, count);
	text_list lines = {0};

	if (count == 0)
		return;
	texts_add(&lines, "%s:", text_or(excerpt->file, "PTX"));
	for (const struct code_line *line = first; line < first + count; line++) {
		const int width = (int)strlen(count_label(first[count - 1].number).text);
		const char *code = line->text && line->text[0] ? line->text + indent : "";
		char *cut = text_format("%.*s", LONGEST_CODE_LINE, code);
		char *valid = text_valid(cut);

		if (line > first && line->number != line[-1].number + 1)
			texts_add(&lines, "  ...");
		texts_add(&lines, "%s %*" PRIu64 " |%s%s", line->marked ? CODE_MARK : " ", width,
			  line->number, code[0] ? " " : "", valid);
		free(valid);
		free(cut);
	}
	show_code(document, excerpt->file ? "source" : "code", &lines);
	texts_free(&lines);
}

static const struct cpu_run *guilty_run(const struct probe *probe)
{
	const struct replayed_launch *launch = deciding_launch(probe);
	const struct cpu_run *cpu = launch ? launch->cpu : probe->cpu;

	if (probe->finding != PROBE_UNDEFINED && probe->finding != PROBE_MISCOMPILED)
		return NULL;
	return cpu && cpu->ptx ? cpu : NULL;
}

/* A miscompile is a matter of instructions, so its PTX is shown beside its source. */
bool show_excerpts(struct document *document, const struct probes *probes)
{
	uint64_t shown = 0;

	for (uint64_t i = 0; probes && i < probes->kernels.count && shown < MOST_KERNELS; i++) {
		const struct probe *probe = &probes->kernels.items[i];
		const struct cpu_run *cpu = guilty_run(probe);

		if (!cpu)
			continue;
		shown++;
		show_heading(document, 3, "Where %s %s", probe_title(probe).text,
			     probe->finding == PROBE_UNDEFINED ? "has undefined behaviour"
							       : "is compiled wrongly");
		if (cpu->source)
			show_excerpt(document, cpu->source);
		if (!cpu->source || probe->finding == PROBE_MISCOMPILED)
			show_excerpt(document, cpu->ptx);
	}
	return shown > 0;
}

/* The doctor shows them with its answer. */
void show_gpu_excerpts(struct document *document, const struct gpu_record *gpu)
{
	if (!document->record->doctor)
		(void)show_excerpts(document, gpu->probes);
}
