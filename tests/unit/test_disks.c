/* Storage on real loop devices, which no local machine or container has. Mounts stay private. */

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/statvfs.h>

#include "agent/host/disks.h"
#include "agent/host/loop.h"
#include "expect.h"

#define TOKEN "0123456789abcdef0123456789abcdef"
#define IMAGE "volumes/" TOKEN ".img"

static bool has_private_mounts;

static void need(bool available, const char *what)
{
	if (available)
		return;
	print_message("not tested: this needs %s\n", what);
	skip();
}

static json_t *describe(const char *provider, const char *kind)
{
	return json_keep(a, json_pack("{s:s, s:s, s:s, s:s, s:i}", "provider", provider, "kind",
				      kind, "token", TOKEN, "location", "the place", "size", 8));
}

static bool take(json_t *document, const char *step)
{
	json_put_text(document, "step", step);
	return disk_take_step((struct disk_places){ "volumes", "fstab" }, document, e);
}

/* A failed test must not leave a device of the host's in use. */
static int tidy_up(void **state)
{
	umount2("the place", MNT_DETACH | UMOUNT_NOFOLLOW);
	umount2("volumes/" TOKEN, MNT_DETACH);
	return loop_detach(IMAGE, e) ? leave_sandbox(state) : -1;
}

static void expect_nothing_left(void)
{
	struct strings left = { 0 };

	expect_ok(dir_list(a, "volumes", &left, e));
	expect_strings(left, "");
}

TEST(a_block_device_keeps_its_data_while_detached)
{
	json_t *disk = describe("loop", "block");
	char word[5] = "";

	need(loop_check_available(e), "loop devices");
	expect_ok(take(disk, "attach"));

	const char *device = loop_attach(a, IMAGE, false, e);
	expect_ok(take(disk, "attach"));
	assert_string_equal(loop_attach(a, IMAGE, false, e), device);

	int fd = open("the place", O_RDWR | O_SYNC | O_CLOEXEC);
	assert_int_equal(lseek(fd, 0, SEEK_END), 8 * MIB);
	assert_int_equal(pwrite(fd, "kept", 4, 0), 4);
	fd_close(&fd);
	expect_ok(take(disk, "detach"));
	assert_int_not_equal(access("the place", F_OK), 0);

	json_put_bool(disk, "made", true);
	expect_ok(take(disk, "attach"));
	fd = open("the place", O_RDONLY | O_CLOEXEC);
	assert_int_equal(read(fd, word, 4), 4);
	fd_close(&fd);
	assert_string_equal(word, "kept");
	expect_ok(take(disk, "destroy"));
	expect_nothing_left();
	expect_refused(take(disk, "attach"), "has gone");
}

TEST(a_loop_filesystem_is_formatted_only_once)
{
	json_t *disk = describe("loop", "filesystem");
	struct statvfs space;

	need(has_private_mounts && loop_check_available(e) && file_exists("/sbin/mkfs.ext4"),
	     "root, loop devices and mkfs.ext4");
	expect_ok(take(disk, "attach"));
	assert_int_equal(statvfs("the place", &space), 0);
	assert_in_range(space.f_blocks * space.f_frsize, MIB, 8 * MIB);
	put_file("the place/file", "kept");

	/* As a reboot would. */
	assert_int_equal(umount("the place"), 0);
	assert_int_equal(umount("volumes/" TOKEN), 0);
	expect_ok(loop_detach(IMAGE, e));
	expect_ok(take(disk, "attach"));
	assert_string_equal(content_of("the place/file"), "kept");
	expect_ok(take(disk, "destroy"));
	expect_nothing_left();
}

TEST(only_empty_storage_is_discarded)
{
	json_t *disks[] = { describe("rootfs", "filesystem"), describe("tmpfs", "filesystem"),
			    describe("loop", "filesystem"), describe("loop", "block") };

	need(has_private_mounts && loop_check_available(e) && file_exists("/sbin/mkfs.ext4"),
	     "root, loop devices and mkfs.ext4");
	for (size_t i = 0; i < COUNT_OF(disks); i++) {
		bool block = str_eq(json_get_text(disks[i], "kind"), "block");

		expect_ok(take(disks[i], "attach") && take(disks[i], "detach"));
		expect_ok(take(disks[i], "discard") && take(disks[i], "discard"));
		expect_nothing_left();

		expect_ok(take(disks[i], "attach"));
		int fd = open(block ? "the place" : "the place/file",
			      O_WRONLY | O_CREAT | O_SYNC | O_CLOEXEC, 0600);
		assert_int_equal(write(fd, "kept", 4), 4);
		fd_close(&fd);
		expect_ok(take(disks[i], "detach"));
		expect_refused(take(disks[i], "discard"), "holds data");
		expect_ok(take(disks[i], "destroy") && tree_remove("the place", e));
	}
}

TEST(only_our_own_mount_and_fstab_line_are_removed)
{
	json_t *disk = describe("rootfs", "filesystem");
	const char *theirs = "# theirs\n\n/dev/sda1 / ext4 defaults 0 1\n";

	need(has_private_mounts, "root");
	put_file("fstab", theirs);
	expect_ok(take(disk, "attach"));
	expect_ok(take(disk, "attach"));
	assert_string_equal(str_after(content_of("fstab"), theirs),
			    "volumes/" TOKEN " the\\040place none"
			    " bind,nofail,x-systemd.before=local-fs.target 0 0\n");

	assert_int_equal(umount("the place"), 0);
	assert_int_equal(mount("tmpfs", "the place", "tmpfs", 0, NULL), 0);
	put_file("the place/file", "theirs");
	expect_ok(take(disk, "destroy"));
	assert_string_equal(content_of("the place/file"), "theirs");
	assert_string_equal(content_of("fstab"), theirs);
	expect_nothing_left();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_block_device_keeps_its_data_while_detached,
						enter_sandbox, tidy_up),
		cmocka_unit_test_setup_teardown(a_loop_filesystem_is_formatted_only_once,
						enter_sandbox, tidy_up),
		cmocka_unit_test_setup_teardown(only_empty_storage_is_discarded, enter_sandbox,
						tidy_up),
		cmocka_unit_test_setup_teardown(only_our_own_mount_and_fstab_line_are_removed,
						enter_sandbox, tidy_up),
	};

	has_private_mounts =
		unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
