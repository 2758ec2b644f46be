#include "cloud/nic.h"

#include "base/digest.h"

#define OPTIONAL(member) AT(struct nic, member), .omit_empty = true

static const struct field nic_fields[] = {
	{ "name", AT(struct nic, name) },
	{ "mac", AT(struct nic, mac) },
	{ "parent", AT(struct nic, parent) },
	{ "space", OPTIONAL(space) },
	{ "cidr", OPTIONAL(cidr) },
	{ "address", OPTIONAL(address) },
	{ "gateway", OPTIONAL(gateway) },
	{ "dns", OPTIONAL(dns) },
	{ "search", OPTIONAL(search) },
	{ "mtu", OPTIONAL(mtu) },
	{ "routes", OPTIONAL(routes) },
	{ "lease", OPTIONAL(lease) },
	{ 0 },
};

char *nic_mac(struct arena *a, const char *token, size_t position)
{
	const char *seed = position ? arena_printf(a, "%s/%zu", token, position) : token;
	const char *hash = sha256_hex(a, seed, strlen(seed));

	/* 02 says that the address is local, which leaves 40 bits to keep NICs apart. */
	return arena_printf(a, "02:%.2s:%.2s:%.2s:%.2s:%.2s", hash, hash + 2, hash + 4, hash + 6,
			    hash + 8);
}

json_t *nics_to_json(struct nics nics)
{
	json_t *array = json_array();

	for (size_t i = 0; i < nics.count; i++)
		json_push(array, ENCODE_STRUCT(nic, &nics.items[i]));
	return array;
}

struct nics nics_from_json(struct arena *a, const json_t *array)
{
	struct nics nics = { 0 };

	JSON_EACH (object, array) {
		struct nic nic = { 0 };
		struct err malformed;

		if (fields_decode(a, object, nic_fields, &nic, &malformed))
			ARENA_PUSH(a, nics.items, nics.count, nic);
	}
	return nics;
}
