#include "api/rpc/offer_macaroon.h"

#include "base/encrypt.h"
#include "model/access/user.h"
#include "spec/macaroon.h"

/* A later namesake has another id. After a restore it may not, but it has another date. */
static struct macaroon_key key_of(struct call *c, struct macaroon_scope scope,
				  const struct row *user)
{
	const struct encryption_key *secret = c->host->secret_key;

	return macaroon_key_derive(
		secret->bytes, sizeof secret->bytes,
		arena_printf(c->arena, "offer\n%lld\n%lld\n%s\n%s", (long long)row_id(user),
			     (long long)row_int(user, "created"), scope.offer_uuid,
			     str_or(scope.relation_token, "")));
}

json_t *offer_macaroon_new(struct call *c, struct macaroon_scope scope, const struct row *user)
{
	return macaroon_new(c->arena, key_of(c, scope, user), row_text(user, "name")).json;
}

const struct row *offer_macaroon_user(struct call *c, struct macaroon_scope scope,
				      const json_t *sent)
{
	const json_t *macaroon = macaroon_from_first_form(c->arena, sent);
	const struct row *user = user_lookup(c->tx, json_get_text(macaroon, "i"));
	const json_t *slice = json_keep(c->arena, json_pack("[O?]", macaroon));
	struct strings conditions;

	/* Its holder may have added conditions, and we know of none that could be met. */
	if (user && macaroon_verify(c->arena, slice, key_of(c, scope, user), &conditions) &&
	    conditions.count == 0)
		return user;
	return NULL;
}
