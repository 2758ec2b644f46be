#include "controller/push/draft.h"

/* FNV-1a */
int64_t stamp_of(const char *text)
{
	uint64_t hash = 0xcbf29ce484222325U;

	for (; *text; text++)
		hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
	return (int64_t)hash;
}

bool draft_needs(struct draft *draft, const char *key, int64_t stamp)
{
	const json_t *known = json_object_get(draft->known, key);

	if (json_object_get(draft->stamps, key))
		return false;
	json_put_int(draft->stamps, key, stamp);
	return !known || json_integer_value(known) != stamp;
}

void draft_offer(struct draft *draft, const char *key, json_t *document)
{
	if (draft_needs(draft, key, stamp_of(json_text(draft->tx->arena, document))))
		json_object_set(draft->set, key, document);
	json_decref(document);
}

const char *draft_key(const struct draft *draft, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	const char *key = arena_vprintf(draft->tx->arena, fmt, args);
	va_end(args);
	return key;
}
