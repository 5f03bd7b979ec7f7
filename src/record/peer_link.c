#include "record/peer_link.h"

#define METHOD_NAME(method, name) name,
const char *const method_names[] = {NULL, METHODS(METHOD_NAME)};

static const struct field link_inquiry_fields[] = {
	FIELD(link_inquiry, offset, HEX),
	FIELD(link_inquiry, expected, WORD),
	FIELD(link_inquiry, actual, WORD),
	FIELD(link_inquiry, bits, WORD),
	FIELD(link_inquiry, examined, COUNT),
	FIELD(link_inquiry, zeros, COUNT),
	FIELD(link_inquiry, old, COUNT),
	FIELD_OF(link_inquiry, repeats, OBJECT, score_schema),
	FIELD_OF(link_inquiry, controls, OBJECT, score_schema),
	FIELD_OF(link_inquiry, staged, OBJECT, score_schema),
};
SCHEMA(link_inquiry);

static const struct field peer_link_fields[] = {
	FIELD(peer_link, from, COUNT),
	FIELD(peer_link, to, COUNT),
	FIELD_NAMED(peer_link, name, method_names),
	FIELD(peer_link, direct, BOOL),
	FIELD(peer_link, benchmark, BOOL),
	FIELD(peer_link, transfer_bytes, COUNT),
	FIELD(peer_link, peers_at_once, COUNT),
	FIELD(peer_link, bytes_verified, COUNT),
	FIELD(peer_link, bad_words, COUNT),
	FIELD(peer_link, samples, COUNT),
	FIELD_OF(peer_link, gbps, OBJECT, spread_schema),
	FIELD_OF(peer_link, latency_ns, OBJECT, spread_schema),
	FIELD_OF(peer_link, inquiry, POINTER, link_inquiry_schema),
	FIELD_NAMED(peer_link, route, route_names),
	FIELD(peer_link, peak_gbps, REAL),
	FIELD(peer_link, slow, BOOL),
};
SCHEMA(peer_link);

struct peer_link *link_find(const link_list *links, uint64_t from, uint64_t to, enum method name)
{
	LIST_EACH(struct peer_link, link, *links)
		if (link->from == from && link->to == to && link->name == name)
			return link;
	return NULL;
}

struct link_inquiry *link_inquiry_find(const link_list *links, uint64_t from, uint64_t to)
{
	LIST_EACH(const struct peer_link, link, *links)
		if (link->from == from && link->to == to && link->inquiry)
			return link->inquiry;
	return NULL;
}
