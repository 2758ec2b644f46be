#include "net/pem.h"

#include <openssl/err.h>
#include <openssl/pem.h>

static void release_cert(void *cert)
{
	X509_free(cert);
}

static void release_key(void *key)
{
	EVP_PKEY_free(key);
}

static void release_bio(void *bio)
{
	BIO_free(bio);
}

X509 *keep_cert(struct arena *a, X509 *cert)
{
	return arena_defer(a, release_cert, cert);
}

EVP_PKEY *keep_key(struct arena *a, EVP_PKEY *key)
{
	return arena_defer(a, release_key, key);
}

static BIO *keep_bio(struct arena *a, BIO *bio)
{
	if (!bio)
		abort();
	return arena_defer(a, release_bio, bio);
}

static BIO *source(struct arena *a, const char *text)
{
	return keep_bio(a, BIO_new_mem_buf(text ? text : "", -1));
}

/* As the password for an encrypted key, this stops OpenSSL from asking on the terminal. */
static char no_password[] = "";

bool pem_add_certs(struct arena *a, const char *text, X509_STORE *store)
{
	BIO *bio = source(a, text);
	size_t count = 0;
	for (X509 *cert; (cert = PEM_read_bio_X509(bio, NULL, NULL, no_password)); count++)
		if (!X509_STORE_add_cert(store, keep_cert(a, cert)))
			return false;
	if (count > 0)
		ERR_clear_error(); /* the end of the text */
	return count > 0;
}

X509 *pem_to_cert(struct arena *a, const char *text)
{
	return keep_cert(a, PEM_read_bio_X509(source(a, text), NULL, NULL, no_password));
}

EVP_PKEY *pem_to_key(struct arena *a, const char *text)
{
	return keep_key(a, PEM_read_bio_PrivateKey(source(a, text), NULL, NULL, no_password));
}

static char *written(struct arena *a, BIO *bio)
{
	char *bytes;
	long length = BIO_get_mem_data(bio, &bytes);
	return arena_strndup(a, bytes, (size_t)length);
}

char *pem_from_cert(struct arena *a, const X509 *cert)
{
	BIO *bio = keep_bio(a, BIO_new(BIO_s_mem()));
	return PEM_write_bio_X509(bio, cert) ? written(a, bio) : NULL;
}

char *pem_from_key(struct arena *a, const EVP_PKEY *key)
{
	BIO *bio = keep_bio(a, BIO_new(BIO_s_mem()));
	return PEM_write_bio_PrivateKey(bio, key, NULL, NULL, 0, NULL, NULL) ? written(a, bio)
									     : NULL;
}
