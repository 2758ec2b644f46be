#include "net/cert.h"

#include <openssl/x509v3.h>

#include "base/clock.h"
#include "net/address.h"
#include "net/pem.h"
#include "net/tls.h"

/* A machine whose clock is behind must still accept the certificate. */
/* A machine whose clock has been reset must still reach its controller. */
#define VALID_FROM 0
#define LIFETIME (3653 * DAY)
#define SERIAL_BITS 127

struct extension {
	int nid;
	const char *value;
};

static const struct extension authority_extensions[] = {
	{ NID_basic_constraints, "critical,CA:TRUE" },
	{ NID_key_usage, "critical,keyCertSign,digitalSignature" },
	{ NID_subject_key_identifier, "hash" },
	{ 0 },
};

static const struct extension server_extensions[] = {
	{ NID_basic_constraints, "critical,CA:FALSE" },
	{ NID_key_usage, "critical,digitalSignature" },
	{ NID_ext_key_usage, "serverAuth" },
	{ NID_subject_key_identifier, "hash" },
	{ NID_authority_key_identifier, "keyid:always" },
	{ 0 },
};

static const struct extension member_extensions[] = {
	{ NID_basic_constraints, "critical,CA:FALSE" },
	{ NID_key_usage, "critical,digitalSignature" },
	{ NID_ext_key_usage, "clientAuth" },
	{ 0 },
};

struct signer {
	X509 *cert;
	EVP_PKEY *key;
};

static bool add_name_part(X509 *cert, const char *field, const char *text)
{
	return X509_NAME_add_entry_by_txt(X509_get_subject_name(cert), field, MBSTRING_UTF8,
					  (const unsigned char *)text, -1, -1, 0);
}

static bool set_serial(X509 *cert)
{
	BIGNUM *serial = BN_new();
	bool ok = serial && BN_rand(serial, SERIAL_BITS, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
		  BN_to_ASN1_INTEGER(serial, X509_get_serialNumber(cert));
	BN_free(serial);
	return ok;
}

/* A new key, and its certificate without issuer, extensions or signature. */
static bool draft(struct arena *a, const char *common_name, int64_t now, struct signer *subject)
{
	X509 *cert = subject->cert = keep_cert(a, X509_new());
	subject->key = keep_key(a, EVP_EC_gen("P-256"));
	return cert && subject->key && X509_set_version(cert, X509_VERSION_3) && set_serial(cert) &&
	       ASN1_TIME_set(X509_getm_notBefore(cert), VALID_FROM / SECOND) &&
	       ASN1_TIME_set(X509_getm_notAfter(cert), (now + LIFETIME) / SECOND) &&
	       add_name_part(cert, "O", "Geas") && add_name_part(cert, "CN", common_name) &&
	       X509_set_pubkey(cert, subject->key);
}

static bool sign(X509 *cert, const struct extension *extensions, const struct signer *issuer)
{
	X509V3_CTX context = { 0 };
	X509V3_set_ctx(&context, issuer->cert, cert, NULL, NULL, 0);
	bool ok = X509_set_issuer_name(cert, X509_get_subject_name(issuer->cert));
	for (const struct extension *row = extensions; ok && row->nid; row++) {
		X509_EXTENSION *made = X509V3_EXT_nconf_nid(NULL, &context, row->nid, row->value);
		ok = made && X509_add_ext(cert, made, -1);
		X509_EXTENSION_free(made);
	}
	return ok && X509_sign(cert, issuer->key, EVP_sha256()) > 0;
}

static bool export(struct arena *a, const struct signer *subject, struct key_pair *made)
{
	made->cert = pem_from_cert(a, subject->cert);
	made->key = pem_from_key(a, subject->key);
	return made->cert && made->key;
}

char *cert_fingerprint(struct arena *a, const char *pem)
{
	const X509 *cert = pem_to_cert(a, pem);
	unsigned char digest[EVP_MAX_MD_SIZE];
	unsigned length = 0;
	size_t size = 3 * sizeof digest;
	char *text = arena_alloc(a, size);

	return cert && X509_digest(cert, EVP_sha256(), digest, &length) &&
			       OPENSSL_buf2hexstr_ex(text, size, NULL, digest, length, ':')
		       ? text
		       : NULL;
}

bool cert_make_authority(struct arena *a, const char *common_name, int64_t now,
			 struct key_pair *made, struct err *e)
{
	tls_prepare();
	struct signer authority;
	if (!draft(a, common_name, now, &authority) ||
	    !sign(authority.cert, authority_extensions, &authority) || !export(a, &authority, made))
		return tls_failure(e, ERR_INTERNAL, "cannot make a certificate authority");
	return true;
}

static bool add_host(GENERAL_NAMES *names, const char *host)
{
	int type = host_is_numeric(host) ? GEN_IPADD : GEN_DNS;
	GENERAL_NAME *name = a2i_GENERAL_NAME(NULL, NULL, NULL, type, host, 0);
	return name && sk_GENERAL_NAME_push(names, name) > 0;
}

static bool add_hosts(X509 *cert, struct strings hosts)
{
	static const char *const expected[] = { API_SERVER_NAME, "localhost", "anything" };
	GENERAL_NAMES *names = GENERAL_NAMES_new();
	bool ok = names != NULL;
	for (size_t i = 0; ok && i < COUNT_OF(expected); i++)
		ok = add_host(names, expected[i]);
	for (size_t i = 0; ok && i < hosts.count; i++)
		ok = add_host(names, hosts.items[i]);
	ok = ok && X509_add1_ext_i2d(cert, NID_subject_alt_name, names, 0, X509V3_ADD_DEFAULT) == 1;
	GENERAL_NAMES_free(names);
	return ok;
}

static bool read_issuer(struct arena *a, const struct key_pair *authority, struct signer *issuer,
			struct err *e)
{
	tls_prepare();
	*issuer = (struct signer){ pem_to_cert(a, authority->cert), pem_to_key(a, authority->key) };
	return (issuer->cert && issuer->key) ||
	       tls_failure(e, ERR_NOT_VALID, "cannot read the certificate authority");
}

bool cert_make_server(struct arena *a, const struct key_pair *authority, struct strings hosts,
		      int64_t now, struct key_pair *made, struct err *e)
{
	struct signer issuer, server;

	if (!read_issuer(a, authority, &issuer, e))
		return false;
	if (!draft(a, API_SERVER_NAME, now, &server) || !add_hosts(server.cert, hosts) ||
	    !sign(server.cert, server_extensions, &issuer) || !export(a, &server, made))
		return tls_failure(e, ERR_INTERNAL, "cannot make the server's certificate");
	return true;
}

bool cert_make_member(struct arena *a, const struct key_pair *authority, int64_t now,
		      struct key_pair *made, struct err *e)
{
	struct signer issuer, member;

	if (!read_issuer(a, authority, &issuer, e))
		return false;
	if (!draft(a, MEMBER_SERVER_NAME, now, &member) ||
	    !sign(member.cert, member_extensions, &issuer) || !export(a, &member, made))
		return tls_failure(e, ERR_INTERNAL, "cannot make the member's certificate");
	return true;
}
