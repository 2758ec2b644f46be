#include "model/password.h"

#include <openssl/crypto.h>

#include "base/digest.h"
#include "base/str.h"

const char *password_hash_generated(struct arena *a, const char *password)
{
	return arena_printf(a, "sha256$%s", sha256_hex(a, password, strlen(password)));
}

bool password_matches(struct arena *a, const char *hash, const char *password)
{
	if (!hash || !password)
		return false;

	const char *offered = password_hash_generated(a, password);
	return strlen(offered) == strlen(hash) && CRYPTO_memcmp(offered, hash, strlen(hash)) == 0;
}
