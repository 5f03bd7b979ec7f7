#include "report/text.h"

void text_probes(struct page *page, const struct probes *probes)
{
	(void)page;
	(void)probes;
}
