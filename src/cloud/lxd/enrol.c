/* Exchanges a trust token, or an older server's trust password, for a trusted certificate. */

#include <openssl/ssl.h>

#include "base/base64.h"
#include "base/clock.h"
#include "cloud/lxd/client.h"
#include "net/pem.h"
#include "net/url.h"
#include "net/wire.h"

#define DIAL_TIMEOUT (30 * SECOND)
#define CLIENT_NAME "geas"

/* Nothing is sent on this connection. */
static const char *presented_certificate(struct arena *a, const struct lxd *lxd, struct err *e)
{
	SCOPED(arena_free) struct arena connection = { 0 };
	struct url url;
	if (!url_parse(a, lxd->url, &url, e))
		return NULL;

	struct wire_dial dial = { url.host, url.port,
				  .trust = &(struct tls_trust){ .anyone = true },
				  .timeout = DIAL_TIMEOUT };
	const struct wire *wire = wire_open(&connection, &dial, e);
	if (wire)
		return pem_from_cert(a, SSL_get0_peer_certificate(wire->channel.tls));
	err_wrap(e, "LXD at %s", lxd->label);
	return NULL;
}

/* {client_name, fingerprint, secret, type?}. Errors never quote it. */
static const json_t *read_token(struct arena *a, const char *token, struct err *e)
{
	size_t length = 0;
	const char *text = base64_decode(a, token, &length);
	const json_t *fields = text ? json_parse(a, text, length, e) : NULL;

	if (json_get_text(fields, "fingerprint"))
		return fields;
	return err_null(e, ERR_NOT_VALID,
			"its trust-token is not one that \"lxc config trust add\" printed");
}

/* The token names its server, so no other learns its secret. A password can name none. */
static bool pin_server(struct arena *a, struct lxd *lxd, const json_t *token, struct err *e)
{
	if (str_empty(lxd->trust.ca_cert))
		lxd->trust.ca_cert = presented_certificate(a, lxd, e);
	if (!lxd->trust.ca_cert)
		return false;

	const char *seen = str_replace(a, cert_fingerprint(a, lxd->trust.ca_cert) ?: "", ":", "");
	return !token || strcasecmp(seen, json_get_text(token, "fingerprint")) == 0 ||
	       err_set(e, ERR_NOT_VALID, "its trust-token is for another server than the one at %s",
		       lxd->label);
}

static bool make_identity(struct arena *a, struct key_pair *identity, struct err *e)
{
	struct key_pair issuer;

	return cert_make_authority(a, CLIENT_NAME, clock_wall(), &issuer, e) &&
	       cert_make_member(a, &issuer, clock_wall(), identity, e);
}

static bool offer(struct arena *a, const struct lxd *lxd, const char *key, const char *secret,
		  struct err *e)
{
	json_t *body =
		json_pack("{s:s, s:s, s:s}", "name", CLIENT_NAME, "type", "client", key, secret);

	return lxd_call(a, lxd, "POST", "/certificates", body, e) != NULL;
}

/* A token with a type is for an identity. LXD 5.0 takes any other as a password. */
static bool redeem(struct arena *a, const struct lxd *lxd, const char *text, const json_t *token,
		   struct err *e)
{
	struct err unsupported;

	if (!str_empty(json_get_text(token, "type")))
		return lxd_call(a, lxd, "POST", "/auth/identities/tls",
				json_pack("{s:s}", "trust_token", text), e) != NULL;
	return offer(a, lxd, "trust_token", text, e) ||
	       (e->code == ERR_UNAUTHORIZED && offer(a, lxd, "password", text, &unsupported));
}

json_t *lxd_enrol(struct arena *a, const struct cloud_spec *cloud, struct err *e)
{
	const char *text = str_trim(a, str_or(cloud_spec_attribute(cloud, "trust-token"), ""));
	const json_t *token = *text ? read_token(a, text, e) : NULL;
	struct lxd lxd = { .cloud = cloud };
	struct key_pair *identity = &lxd.trust.identity;

	if ((*text && !token) || !lxd_address(a, &lxd, e))
		return NULL;
	if (lxd.socket)
		return err_null(e, ERR_NOT_VALID, "LXD's socket needs no credential");
	if (!pin_server(a, &lxd, token, e) ||
	    ((str_empty(identity->cert) || str_empty(identity->key)) &&
	     !make_identity(a, identity, e)))
		return NULL;
	if (token ? redeem(a, &lxd, text, token, e)
		  : offer(a, &lxd, "password", cloud_spec_attribute(cloud, "trust-password"), e))
		return json_keep(a,
				 json_pack("{s:s, s:{s:s, s:s, s:s}}", "auth-type", "certificate",
					   "attrs", "client-cert", identity->cert, "client-key",
					   identity->key, "server-cert", lxd.trust.ca_cert));
	if (token)
		err_set(e, e->code, "%s; a trust-token works once, and may expire", e->msg);
	return NULL;
}
