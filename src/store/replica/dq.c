/* Version 1 of dqlite's wire protocol: messages of little-endian 8-byte words. */

#include "store/replica/dq.h"

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"

#define WORD ((size_t)8)
#define PROTOCOL_VERSION 1
#define TEXT_TYPE 3
#define VOTER 0
#define LIST_WITH_ROLES 1
#define MORE_ROWS UINT64_C(0xeeeeeeeeeeeeeeee)
#define NO_MORE_ROWS UINT64_C(0xffffffffffffffff)
/* A row's types take four bits each, and we read one word of them. */
#define MOST_COLUMNS 16
#define FAILURE_RESPONSE 0

enum request {
	REQUEST_LEADER = 0,
	REQUEST_OPEN = 3,
	REQUEST_EXEC_SQL = 8,
	REQUEST_QUERY_SQL = 9,
	REQUEST_ADD = 12,
	REQUEST_ASSIGN = 13,
	REQUEST_REMOVE = 14,
	REQUEST_CLUSTER = 16,
	REQUEST_TRANSFER = 17,
};

struct dq {
	int fd;
	struct buf request, response;
	size_t consumed; /* of the response */
	bool malformed;
};

static void pad(struct buf *b)
{
	while (b->len % WORD)
		buf_putc(b, '\0');
}

static void put_word(struct dq *dq, uint64_t value)
{
	uint64_t word = htole64(value);

	buf_append(&dq->request, &word, WORD);
}

static void put_text(struct dq *dq, const char *text)
{
	buf_append(&dq->request, text, strlen(text) + 1);
	pad(&dq->request);
}

static uint64_t take_word(struct dq *dq)
{
	uint64_t word = 0;

	dq->malformed |= dq->consumed + WORD > dq->response.len;
	if (dq->malformed)
		return 0;
	memcpy(&word, dq->response.data + dq->consumed, WORD);
	dq->consumed += WORD;
	return le64toh(word);
}

static const char *take_text(struct dq *dq)
{
	dq->malformed |= dq->consumed >= dq->response.len;
	if (dq->malformed)
		return "";

	const char *text = dq->response.data + dq->consumed;
	dq->consumed += (strlen(text) / WORD + 1) * WORD;
	return text;
}

static bool check_form(const struct dq *dq, struct err *e)
{
	return !dq->malformed || err_set(e, ERR_INTERNAL, "dqlite: a reply is malformed");
}

static bool read_exactly(struct dq *dq, size_t length, struct err *e)
{
	buf_clear(&dq->response);
	dq->consumed = 0;
	while (dq->response.len < length) {
		size_t wanted = length - dq->response.len;
		ssize_t got = TEMP_FAILURE_RETRY(
			read(dq->fd, buf_reserve(&dq->response, wanted), wanted));

		if (got <= 0)
			return err_set(e, ERR_UNREACHABLE, "dqlite closed the connection");
		buf_extend(&dq->response, (size_t)got);
	}
	return true;
}

static bool receive(struct dq *dq, struct err *e)
{
	if (!read_exactly(dq, WORD, e))
		return false;

	uint64_t header = take_word(dq);
	if (!read_exactly(dq, (uint32_t)header * WORD, e))
		return false;
	if ((uint8_t)(header >> 32) != FAILURE_RESPONSE)
		return true;

	unsigned long long code = take_word(dq);
	return err_set(e, ERR_TRY_AGAIN, "dqlite: %s (code %llu)", take_text(dq), code);
}

/* Leaves room for the header. Every request starts with a number or a text. */
static void begin(struct dq *dq)
{
	buf_clear(&dq->request);
	put_word(dq, 0);
}

static bool call(struct dq *dq, enum request type, struct err *e)
{
	uint64_t header = htole64((dq->request.len / WORD - 1) | (uint64_t)type << 32);

	memcpy(dq->request.data, &header, WORD);
	return (fd_write_all(dq->fd, dq->request.data, dq->request.len) ||
		err_errno(e, "cannot write to dqlite")) &&
	       receive(dq, e);
}

static bool call_with(struct dq *dq, enum request type, int64_t number, struct err *e)
{
	begin(dq);
	put_word(dq, (uint64_t)number);
	return call(dq, type, e);
}

int dq_connect(const char *socket_name, struct err *e)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	size_t length = strnlen(socket_name, sizeof address.sun_path);
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	/* The name is abstract, and its leading @ stands for a zero. */
	memcpy(address.sun_path + 1, socket_name + 1, length - 1);
	if (fd < 0 ||
	    connect(fd, (struct sockaddr *)&address, sizeof address.sun_family + length) != 0) {
		err_errno(e, "cannot connect to dqlite");
		fd_close(&fd);
	}
	return fd;
}

struct dq *dq_open(const char *socket_name, struct err *e)
{
	struct dq *dq = xalloc(sizeof *dq);

	put_word(dq, PROTOCOL_VERSION);
	dq->fd = dq_connect(socket_name, e);
	if (dq->fd >= 0 && (fd_write_all(dq->fd, dq->request.data, dq->request.len) ||
			    err_errno(e, "cannot write to dqlite")))
		return dq;
	dq_close(dq);
	return NULL;
}

void dq_close(struct dq *dq)
{
	if (!dq)
		return;
	fd_close(&dq->fd);
	buf_free(&dq->request);
	buf_free(&dq->response);
	free(dq);
}

static struct dq_node take_node(struct dq *dq, struct arena *a)
{
	struct dq_node node = { (int64_t)take_word(dq) };

	node.address = arena_strdup(a, take_text(dq));
	return node;
}

bool dq_leader(struct dq *dq, struct arena *a, struct dq_node *leader, struct err *e)
{
	if (!call_with(dq, REQUEST_LEADER, 0, e))
		return false;
	*leader = take_node(dq, a);
	return check_form(dq, e);
}

bool dq_list(struct dq *dq, struct arena *a, struct dq_nodes *nodes, struct err *e)
{
	*nodes = (struct dq_nodes){ 0 };
	if (!call_with(dq, REQUEST_CLUSTER, LIST_WITH_ROLES, e))
		return false;
	for (uint64_t left = take_word(dq); left > 0 && !dq->malformed; left--) {
		struct dq_node node = take_node(dq, a);

		node.votes = take_word(dq) == VOTER;
		ARENA_PUSH(a, nodes->items, nodes->count, node);
	}
	return check_form(dq, e);
}

bool dq_add(struct dq *dq, int64_t id, const char *address, struct err *e)
{
	begin(dq);
	put_word(dq, (uint64_t)id);
	put_text(dq, address);
	return call(dq, REQUEST_ADD, e);
}

bool dq_promote(struct dq *dq, int64_t id, struct err *e)
{
	begin(dq);
	put_word(dq, (uint64_t)id);
	put_word(dq, VOTER);
	return call(dq, REQUEST_ASSIGN, e);
}

bool dq_remove(struct dq *dq, int64_t id, struct err *e)
{
	return call_with(dq, REQUEST_REMOVE, id, e);
}

bool dq_transfer(struct dq *dq, int64_t id, struct err *e)
{
	return call_with(dq, REQUEST_TRANSFER, id, e);
}

bool dq_use(struct dq *dq, const char *database, struct err *e)
{
	begin(dq);
	put_text(dq, database);
	put_word(dq, 0); /* flags and a VFS, which dqlite ignores */
	put_text(dq, "");
	return call(dq, REQUEST_OPEN, e);
}

static void begin_statement(struct dq *dq, const char *sql, struct strings arguments)
{
	assert(arguments.count <= DQ_MOST_ARGUMENTS);
	begin(dq);
	put_word(dq, 0); /* a connection has one database */
	put_text(dq, sql);
	if (arguments.count == 0)
		return;
	buf_putc(&dq->request, (char)arguments.count);
	for (size_t i = 0; i < arguments.count; i++)
		buf_putc(&dq->request, TEXT_TYPE);
	pad(&dq->request);
	for (size_t i = 0; i < arguments.count; i++)
		put_text(dq, arguments.items[i]);
}

bool dq_exec(struct dq *dq, const char *sql, struct strings arguments, int64_t *matched,
	     struct err *e)
{
	begin_statement(dq, sql, arguments);
	if (!call(dq, REQUEST_EXEC_SQL, e))
		return false;
	take_word(dq); /* the last rowid */
	if (matched)
		*matched = (int64_t)take_word(dq);
	return check_form(dq, e);
}

/* One response of a query's, which ends in a mark where a row's types would be. */
static bool read_rows(struct dq *dq, dq_row_reader *reader, void *context, bool *more,
		      struct err *e)
{
	const char *columns[MOST_COLUMNS];
	uint64_t count = take_word(dq);

	dq->malformed |= count > MOST_COLUMNS;
	for (uint64_t i = 0; i < count && !dq->malformed; i++)
		take_text(dq); /* a column's name */
	while (check_form(dq, e)) {
		uint64_t types = take_word(dq);

		*more = types == MORE_ROWS;
		if (*more || types == NO_MORE_ROWS)
			return true;
		for (uint64_t i = 0; i < count; i++) {
			bool is_text = (types >> 4 * i & 0xf) == TEXT_TYPE;

			dq->malformed |= reader && !is_text;
			if (is_text)
				columns[i] = take_text(dq);
			else
				take_word(dq);
		}
		if (reader && !dq->malformed && !reader(context, columns, e))
			return false;
	}
	return false;
}

bool dq_query(struct dq *dq, const char *sql, dq_row_reader *reader, void *context, struct err *e)
{
	bool more = false;

	begin_statement(dq, sql, (struct strings){ 0 });
	if (!call(dq, REQUEST_QUERY_SQL, e))
		return false;
	while (read_rows(dq, reader, context, &more, e)) {
		if (!more)
			return true;
		if (!receive(dq, e))
			return false;
	}
	return false;
}
