#include "spec/secret.h"

#include <time.h>

#include "base/base64.h"
#include "base/clock.h"
#include "spec/text_map.h"

#define ID_LENGTH 20
#define UUID_LENGTH 36
#define KEY_MIN_LENGTH 3
#define FILE_SUFFIX "#file"

/* Juju's clients read an id as 96 bits in base32hex, which leaves one bit for the last place. */
char *secret_id_generate(struct arena *a, struct random *random)
{
	static const char alphabet[] = DIGITS LOWERCASE;
	char *id = arena_alloc(a, ID_LENGTH + 1);
	unsigned char bytes[ID_LENGTH];

	random->fill(random, bytes, sizeof bytes);
	for (size_t i = 0; i < ID_LENGTH; i++)
		id[i] = alphabet[bytes[i] & (i == ID_LENGTH - 1 ? 0x10 : 0x1f)];
	/* A letter first, so that YAML never takes it for a number. */
	id[0] = LOWERCASE[bytes[0] % 16];
	return id;
}

const char *secret_id_of(const char *uri)
{
	const char *id = uri ? str_after(uri, "secret:") : NULL;
	const char *model = id ? str_after(id, "//") : NULL;

	if (model)
		id = strchr(model, '/') == model + UUID_LENGTH ? model + UUID_LENGTH + 1 : "";
	else if (!id)
		id = str_or(uri, "");
	return strlen(id) == ID_LENGTH && str_made_of(id, LOWERCASE DIGITS) ? id : NULL;
}

const char *secret_model_of(struct arena *a, const char *uri)
{
	const char *model = secret_id_of(uri) ? str_after(uri, "secret://") : NULL;

	return model ? arena_strndup(a, model, UUID_LENGTH) : NULL;
}

char *secret_uri(struct arena *a, const char *model_uuid, const char *id)
{
	return arena_printf(a, "secret://%s/%s", model_uuid, id);
}

/* Content */

static bool key_check(const char *key, struct err *e)
{
	size_t length = strlen(key), hyphens = 0;

	for (size_t i = 0; i < length; i++)
		hyphens += key[i] == '-';
	if (length - hyphens >= KEY_MIN_LENGTH && strspn(key, LOWERCASE) > 0 &&
	    strspn(key, LOWERCASE DIGITS "-") == length && !strstr(key, "--") &&
	    !str_ends_with(key, "-"))
		return true;
	return err_set(e, ERR_NOT_VALID,
		       "key \"%s\" not valid; use three or more lower-case letters and digits, a"
		       " letter first, with single hyphens between them",
		       key);
}

static const char *without_suffix(struct arena *a, const char *key, const char *suffix)
{
	return str_ends_with(key, suffix) ? arena_strndup(a, key, strlen(key) - strlen(suffix))
					  : NULL;
}

static const char *decode_value(struct arena *a, const char *key, const char *text, size_t *length,
				struct err *e)
{
	const char *bytes = text ? base64_decode(a, text, length) : NULL;

	if (!bytes)
		err_set(e, ERR_NOT_VALID, "the value of key \"%s\" is not base64", key);
	return bytes;
}

static bool put_value(struct arena *a, json_t *content, const char *key, const char *bytes,
		      size_t length, struct err *e)
{
	const char *encoded_key = without_suffix(a, key, SECRET_BASE64_SUFFIX);

	key = encoded_key ? encoded_key : key;
	if (!key_check(key, e))
		return false;
	if (json_object_get(content, key))
		return err_set(e, ERR_NOT_VALID, "key \"%s\" specified more than once", key);
	if (encoded_key)
		bytes = decode_value(a, key, bytes, &length, e);
	if (bytes)
		json_put_text(content, key, base64_encode(a, bytes, length));
	return bytes != NULL;
}

bool secret_content_from_words(struct arena *a, json_t *content, struct strings words,
			       struct secret_file_reader reader, struct err *e)
{
	for (size_t i = 0; i < words.count; i++) {
		const char *key, *value;

		if (!str_cut(a, words.items[i], '=', &key, &value))
			return err_set(e, ERR_USAGE,
				       "expected key=value, but pair %zu has no \"=\"", i + 1);

		const char *file_key = without_suffix(a, key, FILE_SUFFIX);
		size_t length = strlen(value);
		if (file_key)
			value = reader.read_file(reader.context, value, &length, e);
		if (!value)
			return err_wrap(e, "reading content for secret key \"%s\"", file_key);
		if (!put_value(a, content, file_key ? file_key : key, value, length, e))
			return false;
	}
	return true;
}

bool secret_content_from_file(struct arena *a, json_t *content, struct yaml_input file,
			      struct err *e)
{
	json_t *texts = text_map_read(a, file, e);
	JSON_EACH_KEY (key, value, texts)
		if (!put_value(a, content, key, json_string_value(value), json_string_length(value),
			       e))
			return err_wrap(e, "%s", file.source);
	return texts != NULL;
}

bool secret_content_check(const json_t *content, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	size_t size = 0;

	if (json_object_size(content) == 0)
		return err_set(e, ERR_NOT_VALID, "missing secret value or filename");
	JSON_EACH_KEY (key, value, content) {
		size_t length = 0;

		if (!key_check(key, e) ||
		    !decode_value(&a, key, json_string_value(value), &length, e))
			return false;
		size += strlen(key) + length;
		if (size > SECRET_CONTENT_MAX)
			return err_set(e, ERR_LIMIT,
				       "secret content too large: the limit is %zu bytes",
				       SECRET_CONTENT_MAX);
	}
	return true;
}

json_t *secret_content_decode(struct arena *a, const json_t *content)
{
	json_t *texts = json_object();

	JSON_EACH_KEY (key, value, content) {
		size_t length = 0;
		char *bytes = base64_decode(a, str_or(json_string_value(value), ""), &length);

		if (!bytes)
			continue;
		utf8_repair(bytes, length);
		for (size_t i = 0; i < length; i++)
			bytes[i] = bytes[i] ?: '?';
		json_put(texts, key, json_stringn(bytes, length));
	}
	return texts;
}

const char *secret_content_warning(struct arena *a, const json_t *content, const char *only)
{
	JSON_EACH_KEY (key, value, content) {
		size_t length = 0;
		const char *bytes = base64_decode(a, str_or(json_string_value(value), ""), &length);

		if (bytes && (!only || str_eq(key, only)) &&
		    (!utf8_valid(bytes, length) || memchr(bytes, 0, length)))
			return arena_printf(
				a,
				"key \"%s\" is not text, so ? stands for some of its bytes; "
				"`secret-get ID %s" SECRET_BASE64_SUFFIX "` gives them all",
				key, key);
	}
	return NULL;
}

/* Rotation and expiry */

static const struct rotation {
	const char *policy;
	int64_t period;
	int months;
} rotations[] = {
	{ "never" },         { "hourly", HOUR },    { "daily", DAY },    { "weekly", 7 * DAY },
	{ "monthly", 0, 1 }, { "quarterly", 0, 3 }, { "yearly", 0, 12 },
};

static const struct rotation *find_rotation(const char *policy)
{
	for (size_t i = 0; i < COUNT_OF(rotations); i++)
		if (str_eq(rotations[i].policy, policy))
			return &rotations[i];
	return NULL;
}

bool secret_rotation_check(const char *policy, struct err *e)
{
	return find_rotation(policy) ||
	       err_set(e, ERR_NOT_VALID,
		       "rotate policy \"%s\" not valid; use never, hourly, daily, weekly, monthly,"
		       " quarterly or yearly",
		       policy);
}

int64_t secret_next_rotation(const char *policy, int64_t from)
{
	const struct rotation *rotation = find_rotation(policy);
	time_t seconds = from / SECOND;
	struct tm date;

	if (rotation && rotation->period)
		return from + rotation->period;
	if (!rotation || !rotation->months || !gmtime_r(&seconds, &date))
		return 0;
	date.tm_mon += rotation->months;
	return timegm(&date) * SECOND;
}

bool secret_expiry_parse(const char *text, int64_t now, int64_t *time, struct err *e)
{
	int64_t delay;
	SCOPED(arena_free) struct arena a = { 0 };

	/* ops writes no zone for a datetime that has none. */
	if ((time_parse(text, time) || time_parse(arena_printf(&a, "%sZ", text), time)) &&
	    *time > 0)
		return true;
	if (!duration_parse(text, &delay, e))
		return err_set(e, ERR_NOT_VALID, "expire time or duration \"%s\" not valid", text);
	if (delay <= 0)
		return err_set(e, ERR_NOT_VALID, "negative expire duration \"%s\" not valid", text);
	*time = now + delay;
	return true;
}
