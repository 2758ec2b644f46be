#include <fcntl.h>
#include <zlib.h>

#include "base/buf.h"
#include "base/digest.h"
#include "expect.h"
#include "spec/charm/archive.h"

/* Other tools' archives are written here byte by byte, so that they can be wrong. */
struct member {
	const char *name, *content;
	mode_t mode;
	uint32_t claimed_size; /* 0: the true one */
	bool zstd;
};

#define FILE_AT(name)                        \
	{                                    \
		name, "data", S_IFREG | 0644 \
	}
#define LINK_AT(name, target)                \
	{                                    \
		name, target, S_IFLNK | 0777 \
	}

enum {
	ZIP_VERSION = 20,
	MADE_ON_UNIX = 3 << 8,
	UTF8_NAMES = 1 << 11,
	METHOD_ZSTD = 93,
	ZSTD_OVERHEAD = 9,
};

static void put_number(struct buf *out, uint64_t value, int bytes)
{
	for (int i = 0; i < bytes; i++)
		buf_putc(out, (char)(value >> 8 * i));
}

static void put_description(struct buf *out, const struct member *m)
{
	size_t size = strlen(m->content);
	put_number(out, ZIP_VERSION, 2);
	put_number(out, UTF8_NAMES, 2);
	put_number(out, m->zstd ? METHOD_ZSTD : 0, 2);
	put_number(out, 0, 4); /* no time */
	put_number(out, crc32(0, (const Bytef *)m->content, size), 4);
	put_number(out, size + (m->zstd ? ZSTD_OVERHEAD : 0), 4);
	put_number(out, m->claimed_size ?: size, 4);
	put_number(out, strlen(m->name), 2);
	put_number(out, 0, 2); /* no extra fields */
}

/* What precedes the content in a Zstandard frame of one uncompressed block. */
static void put_zstd_header(struct buf *out, size_t size)
{
	buf_puts(out, "\x28\xb5\x2f\xfd\x20");
	put_number(out, size, 1);
	put_number(out, size << 3 | 1, 3);
}

/* The members end with one that has no name. */
static void write_zip(const struct member *members)
{
	SCOPED(buf_free) struct buf zip = { 0 };
	SCOPED(buf_free) struct buf directory = { 0 };
	size_t count = 0;
	for (const struct member *m = members; m->name; m++, count++) {
		buf_puts(&directory, "PK\1\2");
		put_number(&directory, MADE_ON_UNIX | ZIP_VERSION, 2);
		put_description(&directory, m);
		put_number(&directory, 0, 8); /* comment, disk and attributes */
		put_number(&directory, m->mode, 2);
		put_number(&directory, zip.len, 4);
		buf_puts(&directory, m->name);

		buf_puts(&zip, "PK\3\4");
		put_description(&zip, m);
		buf_puts(&zip, m->name);
		if (m->zstd)
			put_zstd_header(&zip, strlen(m->content));
		buf_puts(&zip, m->content);
	}
	size_t start = zip.len;
	buf_append(&zip, directory.data, directory.len);
	buf_puts(&zip, "PK\5\6");
	put_number(&zip, 0, 4); /* disks */
	put_number(&zip, count, 2);
	put_number(&zip, count, 2);
	put_number(&zip, directory.len, 4);
	put_number(&zip, start, 4);
	put_number(&zip, 0, 2); /* no comment */
	expect_ok(file_replace("c.charm", zip.data, zip.len, 0644, SURVIVES_CRASH, e));
}

static struct strings unpack(void)
{
	struct strings paths = { 0 };
	expect_ok(charm_archive_check("c.charm", e));
	expect_ok(charm_unpack(a, "c.charm", "out", &paths, e));
	return paths;
}

static struct strings pack_and_unpack(void)
{
	expect_ok(charm_pack("c", NULL, "c.charm", e));
	return unpack();
}

TEST(files_modes_and_links_survive)
{
	const char *large = repeated("0123456789", 50000);
	put_file("c/large", large);
	put_file("c/lib/empty", "");
	put_file("c/lib/tool", "x");
	put_file("c/日本/e\u0301\xff", "any bytes");
	put_link("c/lib/link", "../large");
	expect_ok(dir_make("c/void", 0750, e));
	assert_int_equal(chmod("c/lib/tool", 04750), 0);
	umask(077);

	expect_strings(pack_and_unpack(),
		       "large lib lib/empty lib/link lib/tool void 日本 日本/e\u0301\xff");
	assert_string_equal(content_of("out/lib/link"), large);
	assert_int_equal(mode_of("out/lib/link") & S_IFMT, S_IFLNK);
	assert_int_equal(mode_of("out/lib/tool"), S_IFREG | 0750);
	assert_int_equal(mode_of("out/void"), S_IFDIR | 0750);
}

TEST(packing_ignores_times_order_and_its_own_output)
{
	put_file("c/a", "1");
	put_file("c/b", "2");
	put_file("d/b", "2");
	put_file("d/a", "1");
	put_file("d/d.charm", "an earlier archive");
	assert_int_equal(chmod("d/a", 0664), 0);
	assert_int_equal(utimensat(AT_FDCWD, "d/a", (struct timespec[]){ { 1 }, { 1 } }, 0), 0);
	expect_ok(charm_pack("c", NULL, "c.charm", e));
	expect_ok(charm_pack("d/", NULL, "d/d.charm", e));
	assert_string_equal(sha256_file(a, "c.charm", e), sha256_file(a, "d/d.charm", e));
}

TEST(packing_obeys_jujuignore)
{
	struct strings files =
		strings_split(a,
			      ".git/HEAD build/x lib/build/x a.pyc lib/b.pyc keep.pyc "
			      "top lib/top cache/x lib/cache docs/a/b/c.md docs/d.txt tmp/x #note",
			      " ");
	for (size_t i = 0; i < files.count; i++)
		put_file(path_join(a, "c", files.items[i]), "");
	put_file("c/.jujuignore", "\ufeff*.pyc \r\n!keep.pyc\r\n#note\r\n/top\r\ncache/\r\n"
				  "docs/**/*.md\r\ntmp/**\r\n");
	expect_strings(pack_and_unpack(), "#note docs docs/a docs/a/b docs/d.txt keep.pyc lib "
					  "lib/build lib/build/x lib/cache lib/top tmp");
}

TEST(packing_refuses_what_cannot_travel)
{
	put_link("c/venv/python", "/usr/bin/python3");
	expect_refused(charm_pack("c", NULL, "c.charm", e),
		       "link \"venv/python\" leads outside the charm");
	put_file("c/.jujuignore", "venv");
	assert_int_equal(mkfifo("c/pipe", 0600), 0);
	expect_refused(charm_pack("c", NULL, "c.charm", e), "\"pipe\" is not a file");
	assert_false(file_exists("c.charm"));
}

TEST(a_full_disk_is_reported)
{
	put_file("c/file", "x");
	expect_refused(charm_pack("c", NULL, "/dev/full", e), "No space left on device");
}

TEST(utf8_names_survive_the_c_locale)
{
	write_zip((struct member[]){ FILE_AT("./日本/é"), LINK_AT("ü", "日本/é"), { 0 } });
	expect_strings(unpack(), "ü 日本 日本/é");
	assert_string_equal(content_of("out/ü"), "data");
}

TEST(accents_and_backslashes_are_not_rewritten)
{
	write_zip((struct member[]){ FILE_AT("e\u0301"),
				     FILE_AT("\u00e9"),
				     FILE_AT("mnt-a\\x2db.mount"),
				     LINK_AT("link", "e\u0301"),
				     { 0 } });
	expect_strings(unpack(), "e\u0301 link mnt-a\\x2db.mount \u00e9");
	expect_ok(unlink("out/\u00e9") == 0);
	assert_string_equal(content_of("out/link"), "data");
}

/* The file is read in blocks of 64 KiB. */
TEST(a_header_may_straddle_two_reads)
{
	for (size_t before = 1; before <= 8; before++) {
		const char *padding = repeated("x", 64 * KIB - before - strlen("pad") - 30);

		write_zip((struct member[]){ { "pad", padding, S_IFREG | 0644 },
					     FILE_AT("e\u0301\\"),
					     { "rest", padding, S_IFREG | 0644 },
					     { 0 } });
		expect_ok(tree_remove("out", e));
		expect_strings(unpack(), "e\u0301\\ pad rest");
	}
}

TEST(zstandard_is_unpacked)
{
	write_zip((struct member[]){ { "file", "data", S_IFREG | 0644, .zstd = true }, { 0 } });
	expect_strings(unpack(), "file");
	assert_string_equal(content_of("out/file"), "data");
}

TEST(entry_points_become_executable)
{
	write_zip((struct member[]){ FILE_AT("dispatch"),
				     FILE_AT("actions/go"),
				     FILE_AT("hooks/lib/x"),
				     FILE_AT("src/charm.py"),
				     LINK_AT("hooks/start", "../src/charm.py"),
				     { 0 } });
	unpack();
	assert_int_equal(mode_of("out/dispatch"), S_IFREG | 0755);
	assert_int_equal(mode_of("out/actions/go"), S_IFREG | 0755);
	assert_int_equal(mode_of("out/src/charm.py"), S_IFREG | 0755);
	assert_int_equal(mode_of("out/hooks/lib/x"), S_IFREG | 0644);
}

TEST(a_refused_archive_writes_nothing)
{
	const struct {
		const char *error;
		struct member members[4];
	} rows[] = {
		{ "leads outside", { FILE_AT("fine"), FILE_AT("../escaped") } },
		{ "leads outside", { FILE_AT("a/../../escaped") } },
		{ "leads outside", { FILE_AT(path_join(a, *state, "escaped")) } },
		{ "leads outside", { LINK_AT("link", *state) } },
		{ "leads outside", { LINK_AT("a/link", "../..") } },
		{ "leads outside", { LINK_AT("up", "here/.."), LINK_AT("here", ".") } },
		{ "which is not a directory", { LINK_AT("link", "."), FILE_AT("link/x") } },
		{ "different kinds of file", { FILE_AT("link/x"), LINK_AT("link", ".") } },
		{ "is not a file", { { "device", "", S_IFCHR | 0666 } } },
		{ "has no target", { LINK_AT("link", "") } },
		{ "has no name", { FILE_AT(".") } },
		{ "limit of 255 bytes", { FILE_AT(repeated("x", 256)) } },
		{ "limit of 1024 bytes", { FILE_AT(repeated("x/", 600)) } },
		{ "limit of 8 GiB",
		  { { "a", "x", S_IFREG, 3000000000 },
		    { "b", "x", S_IFREG, 3000000000 },
		    { "c", "x", S_IFREG, 3000000000 } } },
	};
	EACH_ROW (row, rows) {
		write_zip(row->members);
		expect_refused(charm_archive_check("c.charm", e), row->error);
		expect_refused(charm_unpack(a, "c.charm", "out", NULL, e), row->error);
		assert_false(file_exists("out"));
		assert_false(file_exists("escaped"));
	}
}

TEST(a_file_is_held_to_its_declared_size)
{
	write_zip((struct member[]){ { "file", "too long", S_IFREG | 0644, 2 }, { 0 } });
	expect_refused(charm_archive_check("c.charm", e), "\"file\" is larger than it claims");
}

TEST(what_is_in_the_way_is_replaced_and_not_followed)
{
	put_file("outside/file", "untouched");
	put_link("out/directory", "../outside");
	put_link("out/soft", "../outside/file");
	assert_int_equal(link("outside/file", "out/hard"), 0);
	put_file("out/was-directory/x", "");
	put_file("out/lib/state", "kept");
	write_zip((struct member[]){ FILE_AT("directory/file"),
				     FILE_AT("soft"),
				     FILE_AT("hard"),
				     FILE_AT("was-directory"),
				     FILE_AT("lib/new"),
				     LINK_AT("loop", "loop"),
				     { 0 } });
	unpack();
	unpack();
	assert_string_equal(content_of("outside/file"), "untouched");
	assert_string_equal(content_of("out/directory/file"), "data");
	assert_string_equal(content_of("out/soft"), "data");
	assert_string_equal(content_of("out/was-directory"), "data");
	assert_string_equal(content_of("out/lib/state"), "kept");
}

TEST(chosen_files_are_read_within_a_limit)
{
	write_zip((struct member[]){ FILE_AT("file"), LINK_AT("link", "file"), { 0 } });
	struct charm_file files[] = { { "link" }, { "absent" }, { "file" } };
	expect_ok(charm_archive_read(a, "c.charm", files, COUNT_OF(files), 4, e));
	assert_string_equal(files[0].bytes, "data");
	assert_null(files[1].bytes);
	assert_int_equal(files[2].length, 4);
	expect_refused(charm_archive_read(a, "c.charm", files, 1, 3, e), "larger than the limit");
}

TEST(damage_is_refused_or_harmless)
{
	const char *text = repeated("compressed ", 1000);
	put_file("c/file", text);
	expect_ok(charm_pack("c", NULL, "whole.charm", e));
	size_t length;
	const char *whole = file_read(a, "whole.charm", MIB, &length, e);

	for (size_t i = 0; i < length; i++) {
		expect_ok(file_replace("c.charm", whole, i, 0644, SURVIVES_CRASH, e));
		expect_refused(charm_archive_check("c.charm", e), "charm archive: ");

		char *changed = arena_strndup(a, whole, length);
		changed[i] ^= (char)(1 + pick(255));
		expect_ok(file_replace("c.charm", changed, length, 0644, SURVIVES_CRASH, e));
		struct charm_file file = { "file" };
		if (charm_archive_read(a, "c.charm", &file, 1, MIB, e) && file.bytes)
			assert_string_equal(file.bytes, text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(files_modes_and_links_survive),
		CASE(packing_ignores_times_order_and_its_own_output),
		CASE(packing_obeys_jujuignore),
		CASE(packing_refuses_what_cannot_travel),
		CASE(a_full_disk_is_reported),
		CASE(utf8_names_survive_the_c_locale),
		CASE(accents_and_backslashes_are_not_rewritten),
		CASE(a_header_may_straddle_two_reads),
		CASE(zstandard_is_unpacked),
		CASE(entry_points_become_executable),
		CASE(a_refused_archive_writes_nothing),
		CASE(a_file_is_held_to_its_declared_size),
		CASE(what_is_in_the_way_is_replaced_and_not_followed),
		CASE(chosen_files_are_read_within_a_limit),
		CASE(damage_is_refused_or_harmless),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
