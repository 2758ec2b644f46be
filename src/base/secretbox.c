/* OpenSSL has Poly1305 but no Salsa20, which is written here from its specification. */
#include "base/secretbox.h"

#include <endian.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <string.h>

#define WORDS 16
#define BLOCK_SIZE 64
#define DOUBLE_ROUNDS 10
#define MAC_KEY_SIZE 32

static uint32_t rotate(uint32_t word, int bits)
{
	return word << bits | word >> (32 - bits);
}

static void permute(uint32_t x[WORDS])
{
	/* The four columns, then the four rows. */
	static const unsigned char quarters[][4] = {
		{ 0, 4, 8, 12 }, { 5, 9, 13, 1 }, { 10, 14, 2, 6 }, { 15, 3, 7, 11 },
		{ 0, 1, 2, 3 },  { 5, 6, 7, 4 },  { 10, 11, 8, 9 }, { 15, 12, 13, 14 },
	};

	for (size_t i = 0; i < DOUBLE_ROUNDS * COUNT_OF(quarters); i++) {
		const unsigned char *q = quarters[i % COUNT_OF(quarters)];

		x[q[1]] ^= rotate(x[q[0]] + x[q[3]], 7);
		x[q[2]] ^= rotate(x[q[1]] + x[q[0]], 9);
		x[q[3]] ^= rotate(x[q[2]] + x[q[1]], 13);
		x[q[0]] ^= rotate(x[q[3]] + x[q[2]], 18);
	}
}

static uint32_t word_at(const void *bytes, size_t index)
{
	uint32_t word;

	memcpy(&word, (const char *)bytes + index * sizeof word, sizeof word);
	return le32toh(word);
}

static void lay_out(uint32_t x[WORDS], const uint32_t key[8], const uint32_t input[4])
{
	for (size_t i = 0; i < 4; i++) {
		x[5 * i] = word_at("expand 32-byte k", i);
		x[1 + i] = key[i];
		x[6 + i] = input[i];
		x[11 + i] = key[4 + i];
	}
}

/* HSalsa20, over the first 16 bytes of the nonce. */
static void derive_subkey(const unsigned char *key, const unsigned char *nonce, uint32_t subkey[8])
{
	uint32_t x[WORDS], input[4];

	for (size_t i = 0; i < 4; i++) {
		subkey[i] = word_at(key, i);
		subkey[4 + i] = word_at(key, 4 + i);
		input[i] = word_at(nonce, i);
	}
	lay_out(x, subkey, input);
	permute(x);
	for (size_t i = 0; i < 4; i++) {
		subkey[i] = x[5 * i];
		subkey[4 + i] = x[6 + i];
	}
}

/* The MAC's key, then `length` bytes to add to the text. */
static unsigned char *key_stream(struct arena *a, const unsigned char *key,
				 const unsigned char *nonce, size_t length)
{
	size_t blocks = (MAC_KEY_SIZE + length) / BLOCK_SIZE + 1;
	uint32_t *stream = arena_array(a, blocks, BLOCK_SIZE);
	uint32_t subkey[8], start[WORDS];

	derive_subkey(key, nonce, subkey);
	for (size_t block = 0; block < blocks; block++) {
		uint32_t input[] = { word_at(nonce, 4), word_at(nonce, 5), (uint32_t)block, 0 };
		uint32_t *x = stream + block * WORDS;

		lay_out(start, subkey, input);
		memcpy(x, start, sizeof start);
		permute(x);
		for (size_t i = 0; i < WORDS; i++)
			x[i] = htole32(x[i] + start[i]);
	}
	return (unsigned char *)stream;
}

static void authenticate(const unsigned char *stream, const unsigned char *bytes, size_t length,
			 unsigned char *tag)
{
	/* It fails only for lack of memory. */
	if (!EVP_Q_mac(NULL, "POLY1305", NULL, NULL, NULL, stream, MAC_KEY_SIZE, bytes, length, tag,
		       SECRETBOX_OVERHEAD, NULL))
		abort();
}

unsigned char *secretbox_seal(struct arena *a, const unsigned char *key, const unsigned char *nonce,
			      const char *text, size_t length)
{
	const unsigned char *stream = key_stream(a, key, nonce, length);
	unsigned char *box = arena_alloc(a, SECRETBOX_OVERHEAD + length);

	for (size_t i = 0; i < length; i++)
		box[SECRETBOX_OVERHEAD + i] = (unsigned char)text[i] ^ stream[MAC_KEY_SIZE + i];
	authenticate(stream, box + SECRETBOX_OVERHEAD, length, box);
	return box;
}

char *secretbox_open(struct arena *a, const unsigned char *key, const unsigned char *nonce,
		     const unsigned char *box, size_t size)
{
	if (size < SECRETBOX_OVERHEAD)
		return NULL;

	size_t length = size - SECRETBOX_OVERHEAD;
	const unsigned char *stream = key_stream(a, key, nonce, length);
	unsigned char tag[SECRETBOX_OVERHEAD];

	authenticate(stream, box + SECRETBOX_OVERHEAD, length, tag);
	if (CRYPTO_memcmp(tag, box, sizeof tag) != 0)
		return NULL;

	char *text = arena_alloc(a, length + 1);
	for (size_t i = 0; i < length; i++)
		text[i] = (char)(box[SECRETBOX_OVERHEAD + i] ^ stream[MAC_KEY_SIZE + i]);
	return text;
}
