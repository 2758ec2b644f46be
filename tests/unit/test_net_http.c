#include "expect.h"
#include "net/address.h"
#include "net/http.h"
#include "net/url.h"

static void describe_head(struct buf *out, const struct http_head *head)
{
	if (head->method)
		buf_printf(out, "%s %s", head->method, head->target);
	else
		buf_printf(out, "%d", head->status);
	for (size_t i = 0; i < head->headers.count; i++)
		buf_printf(out, " [%s=%s]", head->headers.items[i].name,
			   head->headers.items[i].value);
	buf_putc(out, ' ');
}

/* The head, the body and how it ended. A `piece` of 0 picks the sizes that the text arrives in. */
static const char *reading_of(enum http_kind kind, const char *text, size_t piece)
{
	struct http_reader *reader = http_reader_new(a, kind);
	struct bytes all = { text, strlen(text) };
	SCOPED(buf_free) struct buf seen = { 0 };
	while (all.length > 0) {
		size_t size = min_i64(piece ? piece : 1 + pick(20), all.length);
		struct bytes input = { all.data, size }, body;
		enum http_event event = http_read(reader, &input, &body, e);
		bytes_skip(&all, size - input.length);
		if (event == HTTP_GOT_HEAD)
			describe_head(&seen, http_reader_head(reader));
		if (event == HTTP_GOT_BODY)
			buf_append(&seen, body.data, body.length);
		if (event == HTTP_GOT_END)
			return arena_printf(a, "%s|end|%s", buf_text(&seen), all.data);
		if (event == HTTP_FAILED)
			return "failed";
	}
	return arena_printf(a, "%s|%s", buf_text(&seen), http_read_eof(reader) ? "eof" : "cut");
}

static const struct {
	enum http_kind kind;
	const char *text, *reading;
} messages[] = {
	{ HTTP_READ_REQUEST, "GET /a?b HTTP/1.1\r\nHost:  x \r\nEmpty:\r\nZ: z\r\n\r\nnext",
	  "GET /a?b [Host=x] [Empty=] [Z=z] |end|next" },
	{ HTTP_READ_REQUEST, "PUT / HTTP/1.1\r\nContent-Length: 4\r\n\r\nbody",
	  "PUT / [Content-Length=4] body|end|" },
	{ HTTP_READ_REQUEST,
	  "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nbo\r\n2\r\ndy\r\n"
	  "0\r\nTrailer: t\r\n\r\n",
	  "POST / [Transfer-Encoding=chunked] body|end|" },
	{ HTTP_READ_REQUEST, "GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: ws\r\n\r\nframe",
	  "GET / [Connection=upgrade] [Upgrade=ws] |end|frame" },
	{ HTTP_READ_REQUEST, "PUT / HTTP/1.1\r\nContent-Length: 9\r\n\r\nbody",
	  "PUT / [Content-Length=9] body|cut" },
	{ HTTP_READ_REQUEST,
	  "PUT / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
	  "failed" },
	{ HTTP_READ_REQUEST, "PUT / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", "failed" },
	{ HTTP_READ_RESPONSE, "HTTP/1.0 200 OK\r\n\r\nto the end", "200 to the end|eof" },
	{ HTTP_READ_RESPONSE, "HTTP/1.1 204 None\r\n\r\n", "204 |end|" },
	{ HTTP_READ_RESPONSE, "HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: ws\r\n\r\nframe",
	  "101 [Connection=upgrade] [Upgrade=ws] |end|frame" },
	{ HTTP_READ_RESPONSE_TO_HEAD, "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n",
	  "200 [Content-Length=5] |end|" },
};

TEST(messages_read_the_same_in_any_pieces)
{
	EACH_ROW (row, messages) {
		for (size_t piece = 1; piece <= strlen(row->text); piece++)
			assert_string_equal(reading_of(row->kind, row->text, piece), row->reading);
	}
}

TEST(damaged_messages_never_give_a_head_that_cannot_be_written)
{
	int heads = 0, rounds = 10000;
	for (int round = 0; round < rounds; round++) {
		SCOPED(arena_free) struct arena scratch = { 0 };
		SCOPED(buf_free) struct buf out = { 0 };
		size_t row = pick(COUNT_OF(messages)), length = strlen(messages[row].text);
		char *text = arena_strdup(&scratch, messages[row].text);
		for (uint64_t count = 1 + pick(3); count > 0; count--)
			text[pick(length)] =
				(char)(pick(2) ? pick(256) : (uint64_t)text[pick(length)]);

		struct http_reader *reader = http_reader_new(&scratch, messages[row].kind);
		struct bytes all = { text, length };
		enum http_event event = HTTP_NEED_MORE;
		while (all.length > 0 && event != HTTP_FAILED && event != HTTP_GOT_END) {
			size_t size = min_i64(1 + pick(30), all.length);
			struct bytes input = { all.data, size }, body;
			event = http_read(reader, &input, &body, e);
			bytes_skip(&all, size - input.length);
			if (event == HTTP_GOT_BODY)
				assert_true(body.data >= text &&
					    body.data + body.length <= text + length);
			if (event == HTTP_GOT_HEAD) {
				expect_ok(http_head_write(&out, http_reader_head(reader), e));
				heads++;
			}
		}
	}
	assert_in_range(heads, rounds / 10, rounds * 9 / 10);
}

TEST(a_head_has_a_limit)
{
	const char *form = "GET / HTTP/1.1\r\nA: %s\r\n\r\n";
	assert_string_not_equal(
		reading_of(HTTP_READ_REQUEST, arena_printf(a, form, repeated("x", 60 * KIB)), 0),
		"failed");
	assert_string_equal(
		reading_of(HTTP_READ_REQUEST, arena_printf(a, form, repeated("x", 64 * KIB)), 0),
		"failed");
	assert_int_equal(e->code, ERR_LIMIT);
}

TEST(text_cannot_add_a_line_to_a_head)
{
	SCOPED(buf_free) struct buf out = { 0 };
	struct http_head head = { "GET", "/ HTTP/1.1\r\nA: b", .content_length = -1 };
	expect_refused(http_head_write(&out, &head, e), "URL cannot hold");
	head.target = "/";
	http_headers_add(a, &head.headers, "A", "b\r\nC: d");
	expect_refused(http_head_write(&out, &head, e), "header cannot hold");
	assert_int_equal(out.len, 0);
}

TEST(errors_cross_http_with_their_code)
{
	struct err sent;
	err_set(&sent, ERR_MODEL_NOT_FOUND, "no \"m\"");
	const char *body = http_error_body(a, &sent);
	expect_refused(http_error_parse(http_status_for(sent.code), body, strlen(body), e),
		       "no \"m\"");
	assert_int_equal(e->code, ERR_MODEL_NOT_FOUND);
	expect_refused(http_error_parse(404, "gone\n\033away\n", 11, e),
		       "404 Not Found: gone  away");
	assert_int_equal(e->code, ERR_NOT_FOUND);
}

TEST(urls_and_addresses_split)
{
	struct url url;
	expect_ok(url_parse(a, "https://[::1]:8443?x=1#part", &url, e));
	assert_string_equal(address_join(a, url.host, url.port), "[::1]:8443");
	assert_string_equal(url.target, "/?x=1");
	expect_ok(url_parse(a, "http://lxd/1.0", &url, e));
	assert_int_equal(url.port, 80);
	expect_refused(url_parse(a, "ftp://host", &url, e), "must start with");
	expect_refused(url_parse(a, "http://me:secret@host", &url, e), "user name");
	expect_refused(url_parse(a, "http://host:65536", &url, e), "no valid port");
	expect_refused(url_parse(a, "http://:80", &url, e), "no host");
	expect_refused(address_split(a, "host", 0, &url.host, &url.port, e), "no valid port");
}

TEST(queries_carry_any_text)
{
	SCOPED(buf_free) struct buf url = { 0 };
	url_add_query(&url, "k", "a b&c=d?é+%");
	url_add_query(&url, "k", "");
	struct query query;
	expect_ok(query_parse(a, url.data + 1, &query, e));
	expect_strings(query_get_all(a, query, "k"), "a b&c=d?é+% ");
	static const char *const broken[] = { "k=%", "k=%4", "k=%zz", "k=%00", "k=%ff" };
	EACH_ROW (text, broken)
		expect_refused(query_parse(a, *text, &query, e), "badly escaped");
}

TEST(a_star_takes_one_piece_of_a_path)
{
	struct strings taken;
	assert_true(path_match(a, "/model-*/charms/*", "/model-u/charms/web-1", &taken));
	expect_strings(taken, "u web-1");
	static const char *const others[] = { "", "/m//api", "/m/a/b/api", "/m/a/api/", "/m/a" };
	EACH_ROW (path, others)
		assert_false(path_match(a, "/m/*/api", *path, &taken));
}

TEST(basic_authentication_round_trips)
{
	static const char *const passwords[] = { "", "a", "ab", "a:é" };
	const char *user, *password;
	EACH_ROW (row, passwords) {
		assert_true(
			basic_auth_decode(a, basic_auth_encode(a, "u", *row), &user, &password));
		assert_string_equal(user, "u");
		assert_string_equal(password, *row);
	}
	static const char *const broken[] = { NULL,         "Basic ",      "Basic ====",
					      "Basic dQ==", "Bearer dTph", "Basic dToAYQ==" };
	EACH_ROW (row, broken)
		assert_false(basic_auth_decode(a, *row, &user, &password));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(messages_read_the_same_in_any_pieces),
		CASE(damaged_messages_never_give_a_head_that_cannot_be_written),
		CASE(a_head_has_a_limit),
		CASE(text_cannot_add_a_line_to_a_head),
		CASE(errors_cross_http_with_their_code),
		CASE(urls_and_addresses_split),
		CASE(queries_carry_any_text),
		CASE(a_star_takes_one_piece_of_a_path),
		CASE(basic_authentication_round_trips),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
