/*
 * Secrets as values. Content is an object of base64 strings, as on Juju's wire. No error here
 * repeats a value, or an argument that might be one.
 */
#pragma once

#include "base/random.h"
#include "base/yaml.h"

#define SECRET_CONTENT_MAX MIB    /* its keys and decoded values */
#define SECRET_TEXT_MAX (4 * KIB) /* a label or a description */

#define SECRET_BASE64_SUFFIX "#base64"

char *secret_id_generate(struct arena *a, struct random *random);
/* The id in ID, secret:ID or secret://MODEL_UUID/ID; NULL for any other text. */
const char *secret_id_of(const char *uri);
/* Its MODEL_UUID; NULL for any other form. */
const char *secret_model_of(struct arena *a, const char *uri);
char *secret_uri(struct arena *a, const char *model_uuid, const char *id);

/* Adds KEY=VALUE, KEY#base64=VALUE and KEY#file=PATH. `read_file` gives NULL on failure. */
struct secret_file_reader {
	void *context;
	const char *(*read_file)(void *context, const char *path, size_t *length, struct err *e);
};
MUST_USE bool secret_content_from_words(struct arena *a, json_t *content, struct strings words,
					struct secret_file_reader reader, struct err *e);
/* Adds a JSON or YAML mapping, whose keys may end in #base64. */
MUST_USE bool secret_content_from_file(struct arena *a, json_t *content, struct yaml_input file,
				       struct err *e);
MUST_USE bool secret_content_check(const json_t *content, struct err *e);
/* A new object of the values as text. NULs and bytes that are not UTF-8 become '?'. */
json_t *secret_content_decode(struct arena *a, const json_t *content);
/* NULL unless that alters a value: the one of the key `only`, or for NULL any. */
const char *secret_content_warning(struct arena *a, const json_t *content, const char *only);

MUST_USE bool secret_rotation_check(const char *policy, struct err *e);
/* When the policy next asks for a new revision; 0 for never. */
int64_t secret_next_rotation(const char *policy, int64_t from);
/* An RFC 3339 time, or a duration from `now`. */
MUST_USE bool secret_expiry_parse(const char *text, int64_t now, int64_t *time, struct err *e);
