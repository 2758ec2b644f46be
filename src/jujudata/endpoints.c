#include "jujudata/endpoints.h"

#include "base/clock.h"
#include "net/address.h"
#include "net/rpc_client.h"

#define ENDPOINTS_KEY "api-endpoints"
#define PROBE_TIMEOUT (5 * SECOND)

static void add_once(struct arena *a, struct strings *list, const char *address)
{
	if (address && !strings_contain(*list, address))
		strings_add(a, list, arena_strdup(a, address));
}

bool endpoints_update(struct arena *a, struct strings *known, struct strings addresses,
		      const char *first)
{
	struct strings ordered = { 0 };

	add_once(a, &ordered, first);
	STRINGS_EACH (address, *known)
		if (strings_contain(addresses, address))
			add_once(a, &ordered, address);
	STRINGS_EACH (address, addresses)
		add_once(a, &ordered, address);

	bool changed = !str_eq(strings_join(a, *known, " "), strings_join(a, ordered, " "));
	*known = ordered;
	return changed;
}

bool client_set_endpoints(struct arena *a, json_t *entry, struct strings addresses,
			  const char *first)
{
	struct strings known = json_to_strings(a, json_object_get(entry, ENDPOINTS_KEY));

	if (!endpoints_update(a, &known, addresses, first))
		return false;
	json_put(entry, ENDPOINTS_KEY, json_from_strings(known));
	json_put_int(entry, MACHINE_COUNT_KEY, (int64_t)addresses.count);
	json_put_int(entry, "active-" MACHINE_COUNT_KEY, (int64_t)addresses.count);
	return true;
}

struct strings endpoints_hosts(struct arena *a, const json_t *entry)
{
	struct strings hosts = { 0 };

	JSON_EACH (endpoint, json_object_get(entry, ENDPOINTS_KEY)) {
		const char *host;
		int port;
		struct err invalid;

		if (address_split(a, str_or(json_string_value(endpoint), ""), 0, &host, &port,
				  &invalid))
			add_once(a, &hosts, host);
	}
	return hosts;
}

bool endpoints_answer(struct arena *a, const json_t *entry)
{
	const struct api_endpoint endpoint = {
		json_to_strings(a, json_object_get(entry, ENDPOINTS_KEY)),
		json_get_or(entry, "ca-cert", ""),
	};
	struct err silence;
	struct rpc_client *client = rpc_client_open(&endpoint, PROBE_TIMEOUT, &silence);
	bool answered = client != NULL;

	rpc_client_close(client);
	return answered;
}
