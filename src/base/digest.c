#include "base/digest.h"

/* The EVP interface would load OpenSSL's providers first, which takes milliseconds. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include <fcntl.h>
#include <openssl/sha.h>
#include <unistd.h>

#include "base/file.h"

static char *finish(struct arena *a, SHA256_CTX *hash)
{
	uint8_t digest[SHA256_DIGEST_LENGTH];
	SHA256_Final(digest, hash);
	return str_hex(a, digest, sizeof digest);
}

char *sha256_hex(struct arena *a, const void *bytes, size_t length)
{
	SHA256_CTX hash;
	SHA256_Init(&hash);
	SHA256_Update(&hash, bytes, length);
	return finish(a, &hash);
}

/* NULL with errno set. */
static char *hash_file(struct arena *a, int fd)
{
	SHA256_CTX hash;
	char chunk[32 * KIB];
	off_t size = 0;

	SHA256_Init(&hash);
	for (ssize_t got; (got = pread(fd, chunk, sizeof chunk, size)) != 0; size += got) {
		if (got < 0)
			return NULL;
		SHA256_Update(&hash, chunk, (size_t)got);
	}
	return finish(a, &hash);
}

char *sha256_file(struct arena *a, const char *path, struct err *e)
{
	SCOPED(fd_close) int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *hex = fd < 0 ? NULL : hash_file(a, fd);

	if (!hex)
		err_errno(e, "cannot read %s", path);
	return hex;
}

char *sha256_fd(struct arena *a, int fd, struct err *e)
{
	char *hex = hash_file(a, fd);

	if (!hex)
		err_errno(e, "cannot read the file");
	return hex;
}

bool file_digest(struct arena *a, int fd, struct file_digest *digest, struct err *e)
{
	SHA256_CTX short_hash;
	SHA512_CTX long_hash;
	char chunk[32 * KIB];
	int64_t size = 0;

	SHA256_Init(&short_hash);
	SHA384_Init(&long_hash);
	for (ssize_t got; (got = pread(fd, chunk, sizeof chunk, size)) != 0; size += got) {
		if (got < 0)
			return err_errno(e, "cannot read the file");
		SHA256_Update(&short_hash, chunk, (size_t)got);
		SHA384_Update(&long_hash, chunk, (size_t)got);
	}

	uint8_t bytes[SHA384_DIGEST_LENGTH];
	SHA384_Final(bytes, &long_hash);
	*digest = (struct file_digest){ finish(a, &short_hash), str_hex(a, bytes, sizeof bytes),
					size };
	return true;
}

bool sha256_hex_valid(const char *text)
{
	return str_made_of(text, DIGITS "abcdef") &&
	       strlen(text) == 2 * (size_t)SHA256_DIGEST_LENGTH;
}
