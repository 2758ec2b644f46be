/* What the tests of src/base and src/spec share. Each test gets a fresh `a`, `e` and directory. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/file.h"
#include "base/json.h"

static struct arena test_arena;
static struct err test_error;
static struct arena *const a = &test_arena;
static struct err *const e = &test_error;
static uint64_t random_state;

#define TEST(name) static void name(UNUSED void **state)
#define CASE(name) cmocka_unit_test_setup_teardown(name, enter_sandbox, leave_sandbox)
#define EACH_ROW(row, table) \
	for (typeof(&(table)[0]) row = table; row < (table) + COUNT_OF(table); row++) /* NOLINT */

static inline int enter_sandbox(void **state)
{
	char *directory = path_join(a, str_or(getenv("TMPDIR"), "/tmp"), "geas-unit-XXXXXX");
	*state = directory;
	*e = (struct err){ 0 };
	random_state = 0x9e3779b97f4a7c15;
	umask(022);
	return mkdtemp(directory) ? chdir(directory) : -1;
}

static inline int leave_sandbox(void **state)
{
	bool removed = chdir("/") == 0 && tree_remove(*state, e);
	arena_free(a);
	return removed ? 0 : -1;
}

/* The same numbers on every run. */
static inline uint64_t pick(uint64_t limit)
{
	random_state ^= random_state << 13;
	random_state ^= random_state >> 7;
	random_state ^= random_state << 17;
	return random_state % limit;
}

#define PICK(table) ((table)[pick(COUNT_OF(table))])

static inline void expect_ok_at(bool ok, const char *file, int line)
{
	if (ok)
		return;
	print_error("failed: %s\n", e->msg);
	_fail(file, line);
}

static inline void expect_refused_at(bool ok, const char *part, const char *file, int line)
{
	if (!ok && e->code != ERR_NONE && strstr(e->msg, part))
		return;
	print_error("wanted an error with: %s\ngot: %s\n", part, ok ? "success" : e->msg);
	_fail(file, line);
}

#define expect_ok(call) expect_ok_at(call, __FILE__, __LINE__)
#define expect_refused(call, part) \
	expect_refused_at((*e = (struct err){ 0 }, call), part, __FILE__, __LINE__)

/* JSON, with ' in place of ". */
static inline json_t *json(const char *text)
{
	char *quoted = arena_strdup(a, text);
	for (char *c = strchr(quoted, '\''); c; c = strchr(c, '\''))
		*c = '"';
	json_t *value = json_parse(a, quoted, strlen(quoted), e);
	expect_ok(value);
	return value;
}

static inline const char *canonical_or_error(const json_t *value)
{
	return value ? json_canonical(a, value) : arena_printf(a, "NULL (%s)", e->msg);
}

#define expect_json(value, text) \
	assert_string_equal(canonical_or_error(value), json_canonical(a, json(text)))
#define expect_strings(list, text) assert_string_equal(strings_join(a, list, " "), text)

/* The member at "meta/provides/db". */
static inline json_t *at(json_t *value, const char *path)
{
	struct strings keys = strings_split(a, path, "/");
	for (size_t i = 0; i < keys.count; i++)
		value = json_is_array(value)
				? json_array_get(value, strtoul(keys.items[i], NULL, 10))
				: json_object_get(value, keys.items[i]);
	return value;
}

static inline void put_file(const char *path, const char *text)
{
	expect_ok(dir_make(path_parent(a, path), 0755, e));
	expect_ok(file_replace(path, text, strlen(text), 0644, SURVIVES_CRASH, e));
}

static inline void put_link(const char *path, const char *target)
{
	expect_ok(dir_make(path_parent(a, path), 0755, e));
	assert_int_equal(symlink(target, path), 0);
}

static inline const char *content_of(const char *path)
{
	const char *text = file_read(a, path, 64 * MIB, NULL, e);
	expect_ok(text);
	return text;
}

static inline mode_t mode_of(const char *path)
{
	struct stat info = { 0 };
	assert_int_equal(lstat(path, &info), 0);
	return info.st_mode;
}

static inline char *repeated(const char *text, size_t count)
{
	size_t length = strlen(text);
	char *result = arena_alloc(a, length * count + 1);
	for (size_t i = 0; i < count; i++)
		memcpy(result + i * length, text, length + 1);
	return result;
}
