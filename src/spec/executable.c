#include "spec/executable.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/str.h"

#define CHECKSUM_PREFIX "\ngeas-sha256 "
#define CHECKSUM_DIGITS 64
#define CHECKSUM_LENGTH (strlen(CHECKSUM_PREFIX) + CHECKSUM_DIGITS + 1)
#define JUJU_IMPORT_PATH "github.com/juju/juju"

static const struct {
	uint64_t machine;
	const char *name, *kernel_name;
} architectures[] = {
	{ EM_X86_64, "amd64", "x86_64" },   { EM_AARCH64, "arm64", "aarch64" },
	{ EM_PPC64, "ppc64el", "ppc64le" }, { EM_S390, "s390x", "s390x" },
	{ EM_RISCV, "riscv64", "riscv64" },
};

const char *architecture_from_kernel(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(architectures); i++)
		if (str_eq(name, architectures[i].kernel_name))
			return architectures[i].name;
	return name;
}

/* In the file's byte order, which may not be ours. */
static uint64_t read_number(const char *bytes, size_t offset, size_t size)
{
	bool big_endian = bytes[EI_DATA] == ELFDATA2MSB;
	uint64_t number = 0;
	for (size_t i = 0; i < size; i++)
		number = number << 8 | (uint8_t)bytes[offset + (big_endian ? i : size - 1 - i)];
	return number;
}

#define HEADER(bytes, member) \
	read_number(bytes, offsetof(Elf64_Ehdr, member), sizeof((Elf64_Ehdr){ 0 }.member))

const char *architecture_of_elf(struct arena *a, const char *bytes, size_t length)
{
	if (length < sizeof(Elf64_Ehdr) || memcmp(bytes, ELFMAG, SELFMAG) != 0)
		return NULL;

	/* It has the same place in a 32-bit header. */
	unsigned machine = (unsigned)HEADER(bytes, e_machine);
	for (size_t i = 0; i < COUNT_OF(architectures); i++)
		if (architectures[i].machine == machine && bytes[EI_CLASS] == ELFCLASS64)
			return architectures[i].name;
	if (machine == EM_386 || machine == EM_ARM)
		return machine == EM_386 ? "i386" : "armhf";
	return arena_printf(a, "ELF machine %u", machine);
}

/* Linkers put the table of sections last. */
static bool is_whole(const char *bytes, size_t length)
{
	uint64_t table = HEADER(bytes, e_shoff);
	return table <= length &&
	       HEADER(bytes, e_shnum) * HEADER(bytes, e_shentsize) <= length - table;
}

static bool is_static(const char *bytes, size_t length)
{
	uint64_t at = HEADER(bytes, e_phoff), left = HEADER(bytes, e_phnum);
	for (; left > 0 && at <= length - sizeof(Elf64_Phdr); left--, at += sizeof(Elf64_Phdr))
		if (read_number(bytes, at, sizeof(Elf64_Word)) == PT_INTERP)
			return false;
	return true;
}

/* Where the checksum's digits are; 0 if there is none, as after `strip`. */
static size_t find_checksum(const char *bytes, size_t length)
{
	if (length < CHECKSUM_LENGTH ||
	    memcmp(bytes + length - CHECKSUM_LENGTH, CHECKSUM_PREFIX, strlen(CHECKSUM_PREFIX)) != 0)
		return 0;
	return length - CHECKSUM_DIGITS - 1;
}

static bool is_intact(const char *bytes, size_t length)
{
	SCOPED(arena_free) struct arena a = { 0 };
	size_t checksum = find_checksum(bytes, length);
	return !checksum ||
	       memcmp(bytes + checksum, sha256_hex(&a, bytes, length - CHECKSUM_LENGTH),
		      CHECKSUM_DIGITS) == 0;
}

/* Where the stamp's version is, or 0. */
static size_t find_version(const char *bytes, size_t length)
{
	const char *found = memmem(bytes, length, version_stamp.mark, sizeof version_stamp.mark);
	if (!found || length - (size_t)(found - bytes) < sizeof version_stamp)
		return 0;
	return (size_t)(found - bytes) + offsetof(struct version_stamp, version);
}

bool executable_inspect(const char *bytes, size_t length, struct executable *found, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (length < sizeof(Elf64_Ehdr) || memcmp(bytes, ELFMAG, SELFMAG) != 0 ||
	    bytes[EI_CLASS] != ELFCLASS64)
		return err_set(e, ERR_NOT_VALID, "not Geas: it is not a 64-bit Linux executable");
	if (!is_whole(bytes, length))
		return err_set(e, ERR_NOT_VALID, "corrupt: it has been cut short");

	size_t at = find_version(bytes, length);
	if (!at && memmem(bytes, length, JUJU_IMPORT_PATH, strlen(JUJU_IMPORT_PATH)))
		return err_set(e, ERR_NOT_VALID, "not Geas: it is one of Juju's own binaries");
	if (!at)
		return err_set(e, ERR_NOT_VALID, "not Geas: it is some other program");
	if (!is_intact(bytes, length))
		return err_set(e, ERR_NOT_VALID, "corrupt: it does not match its own checksum");
	if (!version_parse(arena_strndup(&a, bytes + at, sizeof version_stamp.version),
			   &found->version, e))
		return err_set(e, ERR_NOT_VALID, "corrupt: its version cannot be read");

	found->is_static = is_static(bytes, length);
	for (size_t i = 0; i < COUNT_OF(architectures); i++) {
		found->architecture = architectures[i].name;
		if (architectures[i].machine == HEADER(bytes, e_machine))
			return true;
	}
	return err_set(e, ERR_NOT_VALID, "built for an architecture that Geas does not run on");
}

bool executable_check_portable(const char *path, struct err *e)
{
	char head[4 * KIB] = "";
	SCOPED(fd_close) int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || read(fd, head, sizeof head) < 0)
		return err_errno(e, "cannot read %s", path);
	return is_static(head, sizeof head) ||
	       err_set(e, ERR_NOT_SUPPORTED,
		       "this Geas is dynamically linked, so it can run only local machines; other clouds need a static build");
}

void executable_stamp(char *bytes, size_t length, struct version version)
{
	SCOPED(arena_free) struct arena a = { 0 };
	char text[sizeof version_stamp.version] = "";
	snprintf(text, sizeof text, "%s", version_format(&a, version));
	memcpy(bytes + find_version(bytes, length), text, sizeof text);

	size_t checksum = find_checksum(bytes, length);
	if (checksum)
		memcpy(bytes + checksum, sha256_hex(&a, bytes, length - CHECKSUM_LENGTH),
		       CHECKSUM_DIGITS);
}
