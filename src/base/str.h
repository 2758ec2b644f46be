/* Strings and lists of strings. */
#pragma once

#include <string.h>

#include "base/arena.h"

#define DIGITS "0123456789"
#define LOWERCASE "abcdefghijklmnopqrstuvwxyz"
#define ALPHANUMERIC DIGITS LOWERCASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* These take NULL. Two NULLs are equal. */
bool str_eq(const char *a, const char *b);
bool str_empty(const char *text);
const char *str_or(const char *text, const char *fallback); /* the fallback if empty */
bool str_made_of(const char *text, const char *allowed);    /* false if empty */

/* What follows the prefix, or NULL if the text does not start with it. */
const char *str_after(const char *text, const char *prefix);
bool str_ends_with(const char *text, const char *suffix);
/* Without the byte order mark that some editors put first. */
const char *str_skip_bom(const char *text);
/* What follows the last newline; all of a text that has none. */
const char *str_last_line(const char *text);
char *str_trim(struct arena *a, const char *text);
char *str_replace(struct arena *a, const char *text, const char *from, const char *to);
/* Changes each character of `from` to its counterpart in `to`, in place. NULL stays NULL. */
char *str_translate(char *text, const char *from, const char *to);
/* Splits at the first separator. False, with nothing written, if there is none. */
bool str_cut(struct arena *a, const char *text, char separator, const char **before,
	     const char **after);

/* The position of `name` in a table that may have gaps, or -1. */
int str_index(const char *const names[], size_t count, const char *name);
/* Whether it is one of `words`, which are separated by spaces. */
bool str_has_word(const char *words, const char *word);

/* Decimal, with an optional sign and nothing else around it. */
MUST_USE bool str_to_int(const char *text, int64_t *value);
/* In decimal, several times as fast as snprintf. Gives the length. */
#define INT_TEXT_SIZE 24
size_t int_format(char text[INT_TEXT_SIZE], int64_t value);
/* Go's spellings: 1, t, T, true, True, TRUE, and their opposites. */
MUST_USE bool str_to_bool(const char *text, bool *value);

/* Orders runs of digits by value: web/2 before web/10. */
int str_natural_compare(const char *a, const char *b);
char *str_hex(struct arena *a, const void *bytes, size_t length);
/* The reverse, for text that str_hex wrote. */
uint8_t *str_unhex(struct arena *a, const char *text, size_t *length);

bool utf8_valid(const char *bytes, size_t length);
/* Replaces each byte that is not part of a valid character with '?'. */
void utf8_repair(char *bytes, size_t length);

struct strings {
	const char **items;
	size_t count;
};

/* A list that lasts for its block, and cannot be added to. */
#define STRINGS_OF(...)                                     \
	((struct strings){ (const char *[]){ __VA_ARGS__ }, \
			   COUNT_OF(((const char *[]){ __VA_ARGS__ })) })

/* A loop that declares its own variable. It does not see what is added meanwhile. */
#define STRINGS_EACH(item, list)                                                            \
	for (struct strings item##_rest = (list); item##_rest.count; item##_rest.count = 0) \
		for (const char *item = NULL;                                               \
		     item##_rest.count && (item = *item##_rest.items, true);                \
		     item##_rest.items++, item##_rest.count--)

/* Keeps the pointer, not a copy. */
void strings_add(struct arena *a, struct strings *list, const char *text);
/* Unless the list has it. It searches, so it is for short lists. */
void strings_add_once(struct arena *a, struct strings *list, const char *text);
bool strings_contain(struct strings list, const char *text);
/* Splits at any of the separators and drops empty pieces. */
struct strings strings_split(struct arena *a, const char *text, const char *separators);
char *strings_join(struct arena *a, struct strings list, const char *separator);
void strings_sort(struct strings list);
void strings_sort_natural(struct strings list);
