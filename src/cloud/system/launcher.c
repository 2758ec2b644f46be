/* The short-lived process that starts a machine's keeper, and waits for any installation. */

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cloud/image/image.h"
#include "cloud/system/driver.h"
#include "cloud/system/keeper.h"
#include "cloud/system/root.h"
#include "cloud/system/system.h"

/* Lines on the status pipe. Any other is the script's exit status, or the keeper's error. */
#define BOOTED "booted"
#define SUCCEEDED "0"
#define OUTPUT_TAIL 600
#define KEEPER_PATIENCE (10 * SECOND)

/* So that the launcher's caller and its lock wait for nobody but the launcher. */
static void let_go(void *context)
{
	const struct installation *installation = context;

	close(SANDBOX_LOCK_FD);
	close(installation->script);
	close(installation->output);
	dprintf(installation->status, BOOTED "\n");
	close(installation->status);
}

static _Noreturn void run_keeper(const struct sandbox *s, struct installation *installation,
				 bool is_first)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = path_join(&a, s->directory, KEEPER_LOG);
	int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
	struct err e;

	if (log < 0 || dup2(log, STDOUT_FILENO) < 0 || dup2(log, STDERR_FILENO) < 0 || setsid() < 0)
		err_errno(&e, "cannot write %s", path);
	else
		keeper_run((struct boot){ s, is_first ? installation : NULL }, let_go, installation,
			   &e);
	dprintf(installation->status, "%s\n", e.msg);
	_exit(EXIT_FAILURE);
}

static const char *tail_of(struct arena *a, int fd)
{
	struct err unreadable;

	lseek(fd, max_i64(0, lseek(fd, 0, SEEK_END) - OUTPUT_TAIL), SEEK_SET);
	return str_trim(a, str_or(fd_read_all(a, fd, MIB, NULL, &unreadable), ""));
}

static bool judge(struct arena *a, const struct sandbox *s, const char *said, int output,
		  bool is_first, struct err *e)
{
	struct strings lines = strings_split(a, said, "\n");

	if (!strings_contain(lines, BOOTED))
		return err_set(e, ERR_INTERNAL, "%s", str_or(said, "the machine's keeper ended"));
	if (!is_first || strings_contain(lines, SUCCEEDED))
		return true;
	if (lines.count > 1)
		return err_set(e, ERR_INTERNAL, "installing the agent: %s", tail_of(a, output));

	/* The keeper ends with its machine, once it has said why. */
	SCOPED(fd_close) int keeper = -1;
	if (sandbox_process(s, &keeper, e) && keeper >= 0)
		process_await(keeper, KEEPER_PATIENCE);

	SCOPED(fd_close)
	int log = open(path_join(a, s->directory, KEEPER_LOG), O_RDONLY | O_CLOEXEC);
	return err_set(e, ERR_INTERNAL, "the machine stopped before it had its agent: %s",
		       str_or(tail_of(a, log), "its keeper was killed"));
}

/*
 * A machine's sshd cannot replace an inherited login ID, and PAM then refuses every session.
 * Only root can unset it, and only root need: PAM excuses a namespace that lacks some IDs.
 */
static void forget_login(void)
{
	SCOPED(fd_close) int fd = open("/proc/self/loginuid", O_WRONLY | O_CLOEXEC);

	if (fd >= 0)
		dprintf(fd, "%u", (uid_t)-1);
}

static bool launch(struct arena *a, const struct sandbox *s, struct err *e)
{
	struct stat script;
	int ends[2];

	if (fstat(SANDBOX_INSTALL_FD, &script) != 0 || pipe2(ends, O_CLOEXEC) != 0)
		return err_errno(e, "the machine's script was not passed");

	bool is_first = script.st_size > 0;
	struct installation installation = { SANDBOX_INSTALL_FD,
					     memfd_create("output", MFD_CLOEXEC), ends[1] };

	umask(022);
	forget_login();
	if (!dir_make(s->directory, 0700, e) || (is_first && !root_create(s, e)) ||
	    !image_hold(system_image_store(a, s->controller_dir), s->image,
			sandbox_record_path(a, s), e))
		return false;

	pid_t keeper = fork();
	if (keeper < 0)
		return err_errno(e, "cannot start the machine's keeper");
	if (keeper == 0)
		run_keeper(s, &installation, is_first);
	close(ends[1]);

	const char *said = fd_read_all(a, ends[0], MIB, NULL, e);
	return said && judge(a, s, str_trim(a, said), installation.output, is_first, e);
}

int system_boot_main(int argc, char **argv)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct sandbox s;
	struct err e;

	if (system_read_machine(&a, argc, argv, &s, &e) && launch(&a, &s, &e))
		return EXIT_SUCCESS;
	fprintf(stderr, "%s\n", e.msg);
	return EXIT_FAILURE;
}
