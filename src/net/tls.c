#include "net/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "base/file.h"
#include "net/pem.h"

/* P-384 costs seven times the handshake, so a client uses it only where a server insists. */
#define SERVER_GROUPS "X25519:P-256"
#define CLIENT_GROUPS SERVER_GROUPS ":P-384:P-521:X448"
#define CERTIFICATES_LIMIT (16 * MIB)
#define TLS_1_2_CIPHERS "ECDHE+AESGCM:ECDHE+CHACHA20"
#define TLS_1_3_CIPHERS "TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_256_GCM_SHA384"

void tls_prepare(void)
{
	/* The legacy table of ciphers is slow to fill, and only encrypted keys would use it. */
	uint64_t options = OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT |
			   OPENSSL_INIT_NO_ADD_ALL_CIPHERS;
	if (!OPENSSL_init_crypto(options, NULL))
		abort();
}

bool tls_failure(struct err *e, enum err_code code, const char *what)
{
	const char *reason = ERR_reason_error_string(ERR_peek_last_error());
	ERR_clear_error();
	return err_set(e, code, "%s: %s", what, reason ? reason : "TLS failed");
}

static SSL_CTX *new_context(const SSL_METHOD *method, const char *groups, struct err *e)
{
	SSL_CTX *context = SSL_CTX_new(method);
	if (!context || !SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) ||
	    !SSL_CTX_set1_groups_list(context, groups) ||
	    !SSL_CTX_set_cipher_list(context, TLS_1_2_CIPHERS) ||
	    !SSL_CTX_set_ciphersuites(context, TLS_1_3_CIPHERS)) {
		tls_failure(e, ERR_INTERNAL, "cannot set up TLS");
		SSL_CTX_free(context);
		return NULL;
	}
	/* HTTP and WebSocket mark their own ends, so they notice a cut connection themselves. */
	SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET |
					     SSL_OP_IGNORE_UNEXPECTED_EOF);
	SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE |
					  SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
	SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
	SSL_CTX_set_num_tickets(context, 0);
	return context;
}

static bool use_identity(SSL_CTX *context, const struct key_pair *identity, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	X509 *cert = pem_to_cert(&a, identity->cert);
	if (!cert || !SSL_CTX_use_certificate(context, cert))
		return tls_failure(e, ERR_NOT_VALID, "cannot use the certificate");
	EVP_PKEY *key = pem_to_key(&a, identity->key);
	if (!key || !SSL_CTX_use_PrivateKey(context, key) || !SSL_CTX_check_private_key(context))
		return tls_failure(e, ERR_NOT_VALID, "cannot use the certificate's key");
	return true;
}

/* As in Go, every file counts, and not only those that `openssl rehash` has named. */
static bool trust_directories(SSL_CTX *context)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err ignored;
	bool found = false;

	STRINGS_EACH (directory, strings_split(&a, str_or(getenv("SSL_CERT_DIR"), ""), ":")) {
		struct strings names;

		if (!dir_list(&a, directory, &names, &ignored))
			continue;
		STRINGS_EACH (name, names) {
			const char *text = file_read(&a, path_join(&a, directory, name),
						     CERTIFICATES_LIMIT, NULL, &ignored);

			found |= text && pem_add_certs(&a, text, SSL_CTX_get_cert_store(context));
		}
	}
	ERR_clear_error();
	return found;
}

/* A static binary cannot rely on the path that its OpenSSL was built with. */
static bool trust_system(SSL_CTX *context, struct err *e)
{
	const char *const bundles[] = {
		str_or(getenv("SSL_CERT_FILE"), ""),
		"/etc/ssl/certs/ca-certificates.crt",
		"/etc/pki/tls/certs/ca-bundle.crt",
		"/etc/ssl/ca-bundle.pem",
		"/etc/ssl/cert.pem",
	};
	bool has_others = trust_directories(context);

	for (size_t i = 0; i < COUNT_OF(bundles); i++) {
		if (file_exists(bundles[i]))
			return SSL_CTX_load_verify_file(context, bundles[i]) ||
			       tls_failure(e, ERR_NOT_VALID, bundles[i]);
	}
	return has_others || err_set(e, ERR_NOT_FOUND,
				     "this system has no CA certificates: install ca-certificates, "
				     "or set SSL_CERT_FILE");
}

static bool trust_only(SSL_CTX *context, const char *ca_cert, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	bool ok = pem_add_certs(&a, ca_cert, SSL_CTX_get_cert_store(context));
	/* A pinned certificate need not be an authority. */
	X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
	return ok || tls_failure(e, ERR_NOT_VALID, "cannot read the CA certificate");
}

SSL_CTX *tls_client_context(const struct tls_trust *trust, struct err *e)
{
	tls_prepare();
	SSL_CTX *context = new_context(TLS_client_method(), CLIENT_GROUPS, e);
	if (!context)
		return NULL;
	if (trust->anyone)
		return context;
	SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
	bool ok =
		trust->ca_cert ? trust_only(context, trust->ca_cert, e) : trust_system(context, e);
	if (ok && (!trust->identity.cert || use_identity(context, &trust->identity, e)))
		return context;
	SSL_CTX_free(context);
	return NULL;
}

SSL_CTX *tls_server_context(const struct key_pair *identity, struct err *e)
{
	tls_prepare();
	SSL_CTX *context = new_context(TLS_server_method(), SERVER_GROUPS, e);
	if (!context)
		return NULL;
	SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
	if (use_identity(context, identity, e))
		return context;
	SSL_CTX_free(context);
	return NULL;
}

/* Nobody else is asked for a certificate, which would make a browser ask its user. */
static int on_server_name(SSL *tls, UNUSED int *alert, UNUSED void *argument)
{
	if (str_eq(SSL_get_servername(tls, TLSEXT_NAMETYPE_host_name), MEMBER_SERVER_NAME))
		SSL_set_verify(tls, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
	return SSL_TLSEXT_ERR_OK;
}

void tls_admit_members(SSL_CTX *server)
{
	SSL_CTX_set_tlsext_servername_callback(server, on_server_name);
}

/* Those who know the CA ask for a name, and are spared the cost of reading it again. */
static int on_certificate(SSL *tls, UNUSED void *argument)
{
	if (!SSL_get_servername(tls, TLSEXT_NAMETYPE_host_name))
		SSL_clear_mode(tls, SSL_MODE_NO_AUTO_CHAIN);
	return 1;
}

bool tls_show_ca(SSL_CTX *server, const char *ca_cert, struct err *e)
{
	SSL_CTX_set_cert_cb(server, on_certificate, NULL);
	return trust_only(server, ca_cert, e);
}

void tls_context_free(SSL_CTX *context)
{
	SSL_CTX_free(context);
}

struct tls_trust tls_trust_controller(const char *ca_cert)
{
	/* Without a certificate, trust nobody rather than the system's authorities. */
	return (struct tls_trust){ .ca_cert = str_or(ca_cert, ""), .name = API_SERVER_NAME };
}
