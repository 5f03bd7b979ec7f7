#include "identity.h"

#include <stdlib.h>

void identity_uuid(const struct settings *settings, size_t gpu, uint64_t slice,
		   uint8_t uuid[UUID_BYTES])
{
	uint64_t state = settings->host << 16 | gpu << 8 | slice;

	for (size_t i = 0; i < UUID_BYTES; i++)
		uuid[i] = (uint8_t)random_next(&state);
}

void identity_uuid_text(const struct settings *settings, size_t gpu, uint64_t slice,
			char text[UUID_TEXT_SIZE])
{
	uint8_t uuid[UUID_BYTES];

	identity_uuid(settings, gpu, slice, uuid);
	print_to(text, UUID_TEXT_SIZE, "%s", slice == WHOLE_CARD ? "GPU" : "MIG");
	text += 3;
	for (size_t i = 0; i < UUID_BYTES; i++, text += 2) {
		if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10)
			*text++ = '-';
		print_to(text, 3, "%02x", uuid[i]);
	}
}

void identity_name(const struct gpu_settings *gpu, uint64_t slice, char name[NAME_SIZE])
{
	print_to(name, NAME_SIZE, "SIMULATED GPU%s%s%s", *gpu->name ? " " : "", gpu->name,
		 slice == WHOLE_CARD ? "" : " MIG 1g");
}

uint32_t identity_pci_bus(size_t gpu)
{
	return (uint32_t)(1 + 9 * gpu);
}

struct driver_release identity_driver(const struct settings *settings)
{
	static const struct driver_release releases[] = {
		{0, 8000, 50},	  {384, 9000, 60},  {410, 10000, 63}, {418, 10010, 64},
		{440, 10020, 65}, {450, 11000, 70}, {460, 11020, 72}, {470, 11040, 74},
		{510, 11060, 76}, {515, 11070, 77}, {520, 11080, 78}, {525, 12000, 80},
		{535, 12020, 82}, {545, 12030, 83}, {550, 12040, 84}, {560, 12060, 85},
		{570, 12080, 87}, {575, 12090, 88}, {580, 13000, 90}, {590, 13010, 91},
		{595, 13020, 92},
	};
	const unsigned long branch = strtoul(settings->driver, NULL, 10);
	size_t i = COUNT(releases) - 1;

	while (releases[i].branch > branch)
		i--;
	return releases[i];
}
