#include "spec/macaroon.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include "base/base64.h"
#include "base/secretbox.h"

/* A stranger sends these, so the work is bounded. A login's has two, with two caveats each. */
#define SLICE_MAX 8
#define CAVEATS_MAX 16

#define KEY_SIZE sizeof(struct macaroon_key)
#define ENCRYPTED_KEY_SIZE (SECRETBOX_NONCE_SIZE + SECRETBOX_OVERHEAD + KEY_SIZE)
#define BAKERY_VERSION 3

struct blob {
	const void *data;
	size_t length;
};

static struct blob blob_of_text(const char *text)
{
	return (struct blob){ text, strlen(text) };
}

static struct blob blob_of_key(const struct macaroon_key *key)
{
	return (struct blob){ key->bytes, KEY_SIZE };
}

static struct macaroon_key hmac(struct blob key, struct blob message)
{
	struct macaroon_key sum;

	if (!HMAC(EVP_sha256(), key.data, (int)key.length, message.data, message.length, sum.bytes,
		  NULL))
		abort();
	return sum;
}

static struct macaroon_key sign(struct macaroon_key key, struct blob message)
{
	return hmac(blob_of_key(&key), message);
}

static struct macaroon_key sign_pair(struct macaroon_key key, struct blob first, struct blob second)
{
	struct macaroon_key both[] = { sign(key, first), sign(key, second) };

	return sign(key, (struct blob){ both, sizeof both });
}

/* The format passes every key through this before its first use. */
static struct macaroon_key prepare_key(struct macaroon_key key)
{
	return hmac(blob_of_text("macaroons-key-generator"), blob_of_key(&key));
}

struct macaroon_key macaroon_key_derive(const void *secret, size_t length, const char *purpose)
{
	return hmac((struct blob){ secret, length }, blob_of_text(purpose));
}

static void set_signature(struct macaroon *m, struct macaroon_key signature)
{
	m->signature = signature;
	json_put_text(m->json, "s64", base64url_encode(m->arena, signature.bytes, KEY_SIZE));
}

struct macaroon macaroon_new(struct arena *a, struct macaroon_key key, const char *id)
{
	struct macaroon m = { a, json_keep(a, json_object()) };

	json_put_text(m.json, "i", id);
	set_signature(&m, sign(prepare_key(key), blob_of_text(id)));
	return m;
}

static json_t *add_caveat(struct macaroon *m, const char *id)
{
	json_t *caveat = json_push(json_child_array(m->json, "c"), json_object());

	json_put_text(caveat, "i", id);
	return caveat;
}

void macaroon_add_condition(struct macaroon *m, const char *condition)
{
	add_caveat(m, condition);
	set_signature(m, sign(m->signature, blob_of_text(condition)));
}

void macaroon_add_demand(struct macaroon *m, struct macaroon_demand demand, struct random *random)
{
	struct macaroon_key key = prepare_key(demand.key);
	json_t *caveat = add_caveat(m, demand.id);
	unsigned char encrypted[ENCRYPTED_KEY_SIZE];

	random->fill(random, encrypted, SECRETBOX_NONCE_SIZE);
	memcpy(encrypted + SECRETBOX_NONCE_SIZE,
	       secretbox_encrypt(m->arena, m->signature.bytes, encrypted, (const char *)key.bytes,
				 KEY_SIZE),
	       sizeof encrypted - SECRETBOX_NONCE_SIZE);
	json_put_text(caveat, "v64", base64url_encode(m->arena, encrypted, sizeof encrypted));
	json_put_text(caveat, "l", demand.location);
	set_signature(m, sign_pair(m->signature, (struct blob){ encrypted, sizeof encrypted },
				   blob_of_text(demand.id)));
}

json_t *macaroon_for_bakery(const struct macaroon *m)
{
	return json_pack("{s:O, s:i, s:s}", "m", m->json, "v", BAKERY_VERSION, "ns", "std:");
}

/* Each writer chooses between KEY as text and KEY64. What cannot be read is empty. */
static struct blob read_field(struct arena *a, const json_t *object, const char *key)
{
	const char *text = json_get_text(object, key);
	const char *encoded = json_get_or(object, arena_printf(a, "%s64", key), "");
	struct blob field = { 0 };

	if (!str_empty(text))
		return (struct blob){ text, json_string_length(json_object_get(object, key)) };
	field.data = base64url_decode(a, encoded, &field.length);
	return field.data ? field : blob_of_text("");
}

json_t *macaroon_to_first_form(struct arena *a, const json_t *macaroon)
{
	struct blob signature = read_field(a, macaroon, "s");

	return json_keep(a, json_pack("{s:[], s:s, s:s, s:s}", "caveats", "location", "",
				      "identifier", json_get_text(macaroon, "i"), "signature",
				      str_hex(a, signature.data, signature.length)));
}

const json_t *macaroon_from_first_form(struct arena *a, const json_t *macaroon)
{
	const char *hex = json_get_or(macaroon, "signature", "");
	size_t length;

	if (strlen(hex) != 2 * KEY_SIZE || !str_made_of(hex, DIGITS "abcdef") ||
	    json_array_size(json_object_get(macaroon, "caveats")))
		return macaroon;
	return json_keep(a,
			 json_pack("{s:s*, s:s}", "i", json_get_text(macaroon, "identifier"), "s64",
				   base64url_encode(a, str_unhex(a, hex, &length), KEY_SIZE)));
}

/* This keeps a discharge from serving any other macaroon. */
static struct macaroon_key bound_signature(struct blob primary, struct blob discharge)
{
	return sign_pair((struct macaroon_key){ 0 }, primary, discharge);
}

struct verification {
	struct arena *arena;
	const json_t *slice;
	bool used[SLICE_MAX];
	struct strings *conditions;
};

static bool verify_one(struct verification *v, size_t index, struct macaroon_key prepared);

static bool verify_discharge(struct verification *v, struct macaroon_key signature, struct blob id,
			     struct blob encrypted)
{
	const unsigned char *nonce = encrypted.data;
	const char *opened = encrypted.length == ENCRYPTED_KEY_SIZE
				     ? secretbox_decrypt(v->arena, signature.bytes, nonce,
							 nonce + SECRETBOX_NONCE_SIZE,
							 encrypted.length - SECRETBOX_NONCE_SIZE)
				     : NULL;
	struct macaroon_key key;

	if (!opened)
		return false;
	memcpy(key.bytes, opened, KEY_SIZE);
	JSON_EACH (discharge, v->slice) {
		struct blob own = read_field(v->arena, discharge, "i");

		if (!v->used[discharge_index] && own.length == id.length &&
		    memcmp(own.data, id.data, id.length) == 0)
			return verify_one(v, discharge_index, key);
	}
	return false;
}

static bool verify_one(struct verification *v, size_t index, struct macaroon_key prepared)
{
	struct arena *a = v->arena;
	const json_t *macaroon = json_array_get(v->slice, index);
	const json_t *caveats = json_object_get(macaroon, "c");
	struct macaroon_key signature = sign(prepared, read_field(a, macaroon, "i"));
	struct blob claimed = read_field(a, macaroon, "s");

	v->used[index] = true;
	if (json_array_size(caveats) > CAVEATS_MAX || claimed.length != KEY_SIZE)
		return false;
	JSON_EACH (caveat, caveats) {
		struct blob id = read_field(a, caveat, "i");
		struct blob encrypted = read_field(a, caveat, "v");

		if (encrypted.length) {
			if (!verify_discharge(v, signature, id, encrypted))
				return false;
			signature = sign_pair(signature, encrypted, id);
		} else {
			if (memchr(id.data, '\0', id.length))
				return false;
			strings_add(a, v->conditions, arena_strndup(a, id.data, id.length));
			signature = sign(signature, id);
		}
	}
	if (index > 0)
		signature = bound_signature(read_field(a, json_array_get(v->slice, 0), "s"),
					    blob_of_key(&signature));
	return CRYPTO_memcmp(claimed.data, signature.bytes, KEY_SIZE) == 0;
}

bool macaroon_verify(struct arena *a, const json_t *slice, struct macaroon_key key,
		     struct strings *conditions)
{
	struct verification v = { a, slice, .conditions = conditions };

	*conditions = (struct strings){ 0 };
	return json_array_size(slice) <= SLICE_MAX && verify_one(&v, 0, prepare_key(key));
}

/* The bakery's third version wraps a macaroon, and keeps its caveats' payloads beside it. */
static json_t *unwrap(const json_t *wrapped)
{
	return json_object_get(wrapped, "m") ?: (json_t *)wrapped;
}

bool macaroon_read_challenge(struct arena *a, const json_t *info,
			     struct macaroon_challenge *challenge)
{
	const json_t *wrapped = json_object_get(info, "bakery-macaroon");

	challenge->macaroon = unwrap(wrapped);
	JSON_EACH (caveat, json_object_get(challenge->macaroon, "c")) {
		struct blob id = read_field(a, caveat, "i");
		const char *id64 = base64url_encode(a, id.data, id.length);
		const char *payload = json_get_or(json_object_get(wrapped, "cdata"), id64, "");

		challenge->location = json_get_text(caveat, "l");
		if (!challenge->location)
			continue;
		challenge->form = arena_printf(a, "id64=%s&caveat64=%s", id64, payload);
		return !*payload || str_made_of(payload, ALPHANUMERIC "-_");
	}
	return false;
}

json_t *macaroon_bind(struct arena *a, json_t *macaroon, const json_t *discharge)
{
	struct macaroon bound = { a, json_keep(a, json_deep_copy(unwrap(discharge))) };
	struct blob primary = read_field(a, macaroon, "s"), own = read_field(a, bound.json, "s");

	if (primary.length != KEY_SIZE || own.length != KEY_SIZE)
		return NULL;
	set_signature(&bound, bound_signature(primary, own));
	json_object_del(bound.json, "s");
	return json_keep(a, json_pack("[O, O]", macaroon, bound.json));
}

void macaroons_add_encoded(struct arena *a, json_t *slices, const char *text)
{
	size_t length;
	struct err unreadable;
	const char *bytes = base64url_decode(a, text, &length);
	json_t *slice = bytes ? json_parse(a, bytes, length, &unreadable) : NULL;

	if (json_is_array(slice))
		json_array_append(slices, slice);
}

void macaroons_add_cookies(struct arena *a, json_t *slices, const char *cookie_header)
{
	struct strings cookies = strings_split(a, cookie_header, "; ");

	STRINGS_EACH (cookie, cookies) {
		const char *name, *value;

		/* Python puts quotes round a value that has base64's punctuation. */
		if (str_cut(a, cookie, '=', &name, &value) &&
		    str_after(name, MACAROON_COOKIE_PREFIX))
			macaroons_add_encoded(a, slices, str_replace(a, value, "\"", ""));
	}
}
