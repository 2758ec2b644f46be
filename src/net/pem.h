/* OpenSSL's certificates and keys, to and from text. Results belong to the arena; NULL is failure.
 */
#pragma once

#include <openssl/x509.h>

#include "base/arena.h"

X509 *keep_cert(struct arena *a, X509 *cert);
EVP_PKEY *keep_key(struct arena *a, EVP_PKEY *key);

bool pem_add_certs(struct arena *a, const char *text, X509_STORE *store); /* false for none */
X509 *pem_to_cert(struct arena *a, const char *text);                     /* the first */
EVP_PKEY *pem_to_key(struct arena *a, const char *text);

char *pem_from_cert(struct arena *a, const X509 *cert);
char *pem_from_key(struct arena *a, const EVP_PKEY *key);
