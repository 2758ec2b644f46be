#include "cloud/network/names.h"

#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/file.h"
#include "cloud/network/way_out.h"

#define NAMES_DIR "names"
#define REVERSE_DOMAIN ".in-addr.arpa"

/* Of a DNS header's second word. */
#define IS_REPLY 0x8000
#define OPCODE 0x7800
#define AUTHORITATIVE 0x0400
#define RECURSION_DESIRED 0x0100
#define RECURSION_AVAILABLE 0x0080
/* An answer's name, as a pointer to the question's. */
#define SAME_NAME (0xc000 | NS_HFIXEDSZ)

static char *entry_path(struct arena *a, const char *controller_dir, const char *key)
{
	return arena_printf(a, "%s/" NETWORK_DIR "/" NAMES_DIR "/%s", controller_dir, key);
}

static bool put_entry(const char *controller_dir, const char *key, const char *value, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = entry_path(&a, controller_dir, key);

	if (str_eq(names_find(&a, controller_dir, key), value))
		return true;
	unlink(path);
	return dir_make(path_parent(&a, path), 0700, e) &&
	       (symlink(value, path) == 0 || err_errno(e, "cannot write %s", path));
}

bool names_add(const char *controller_dir, const char *name, const char *address, struct err *e)
{
	return put_entry(controller_dir, name, address, e) &&
	       put_entry(controller_dir, address, name, e);
}

bool names_add_reverse(const char *controller_dir, const char *name, const char *address,
		       struct err *e)
{
	return put_entry(controller_dir, address, name, e);
}

static void remove_entry(const char *controller_dir, const char *key, const char *value)
{
	SCOPED(arena_free) struct arena a = { 0 };

	if (str_eq(names_find(&a, controller_dir, key), value))
		unlink(entry_path(&a, controller_dir, key));
}

void names_remove(const char *controller_dir, const char *name, const char *address)
{
	remove_entry(controller_dir, name, address);
	remove_entry(controller_dir, address, name);
}

const char *names_find(struct arena *a, const char *controller_dir, const char *key)
{
	char value[HOST_NAME_MAX + 1] = "";

	if (str_eq(key, HOST_ALIAS))
		return WAY_OUT_HOST;
	if (!str_made_of(key, LOWERCASE DIGITS "-.") ||
	    readlink(entry_path(a, controller_dir, key), value, sizeof value - 1) <= 0)
		return NULL;
	return arena_strdup(a, value);
}

struct question {
	uint16_t flags, type;
	const char *name; /* in lower case */
	size_t end;
};

static uint16_t word_at(const uint8_t *bytes)
{
	return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static bool read_question(struct arena *a, const uint8_t *bytes, size_t length, struct question *q)
{
	SCOPED(buf_free) struct buf name = { 0 };
	size_t at = NS_HFIXEDSZ;

	while (at < length && bytes[at]) {
		size_t end = at + 1 + bytes[at];

		if (bytes[at] > NS_MAXLABEL || end > length)
			return false;
		if (name.len)
			buf_putc(&name, '.');
		while (++at < end)
			buf_putc(&name, (char)tolower(bytes[at]));
	}
	q->end = at + 1 + NS_QFIXEDSZ;
	if (q->end > length)
		return false;
	q->flags = word_at(bytes + 2);
	q->type = word_at(bytes + at + 1);
	q->name = arena_strdup(a, buf_text(&name));
	return !(q->flags & (IS_REPLY | OPCODE)) && word_at(bytes + 4) == 1;
}

/* 4.3.2.1.in-addr.arpa gives 1.2.3.4. */
static const char *reversed_address(struct arena *a, const char *name)
{
	struct strings labels = strings_split(a, name, ".");
	const char **octets = labels.items;

	return labels.count == 6 && str_ends_with(name, REVERSE_DOMAIN)
		       ? arena_printf(a, "%s.%s.%s.%s", octets[3], octets[2], octets[1], octets[0])
		       : NULL;
}

static void put_word(struct buf *reply, size_t word)
{
	buf_append(reply, &(uint16_t){ htons((uint16_t)word) }, sizeof(uint16_t));
}

static void begin_reply(struct buf *reply, const uint8_t *question, const struct question *q,
			unsigned flags, size_t answers)
{
	const size_t header[] = {
		word_at(question),
		flags | IS_REPLY | RECURSION_AVAILABLE | (q->flags & RECURSION_DESIRED),
		1,
		answers,
		0,
		0,
	};

	for (size_t i = 0; i < COUNT_OF(header); i++)
		put_word(reply, header[i]);
	buf_append(reply, question + NS_HFIXEDSZ, q->end - NS_HFIXEDSZ);
}

/* Nobody may keep an answer, since an address passes to the next machine at once. */
static void put_answer(struct buf *reply, uint16_t type, const char *value)
{
	const size_t words[] = { SAME_NAME, type, ns_c_in, 0, 0 };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		put_word(reply, words[i]);
	if (type == ns_t_a) {
		put_word(reply, sizeof(in_addr_t));
		buf_append(reply, &(in_addr_t){ inet_addr(value) }, sizeof(in_addr_t));
	} else {
		put_word(reply, strlen(value) + 2);
		buf_putc(reply, (char)strlen(value));
		buf_append(reply, value, strlen(value) + 1);
	}
}

bool names_answer(const char *controller_dir, const uint8_t *question, size_t length,
		  struct buf *reply)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct question q;

	if (!read_question(&a, question, length, &q))
		return false;

	bool is_reverse = strchr(q.name, '.');
	const char *key = is_reverse ? reversed_address(&a, q.name) : q.name;
	const char *value = key ? names_find(&a, controller_dir, key) : NULL;
	if (!value)
		return false;

	bool has_answer = q.type == (is_reverse ? ns_t_ptr : ns_t_a);

	begin_reply(reply, question, &q, AUTHORITATIVE, has_answer);
	if (has_answer)
		put_answer(reply, q.type, value);
	return true;
}

bool names_excuse(const uint8_t *question, size_t length, struct buf *reply)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct question q;

	if (!read_question(&a, question, length, &q))
		return false;
	begin_reply(reply, question, &q, ns_r_servfail, 0);
	return true;
}
