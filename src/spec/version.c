#include "spec/version.h"

#include "base/buf.h"
#include "base/str.h"
#include "release.h"

#define QUOTE(token) #token
#define TEXT_OF(macro) QUOTE(macro)

#define LONGEST_NUMBER 9 /* digits that always fit in an int */

/* Not const, or the compiler would fold in a text that an upload changes. */
struct version_stamp version_stamp = { "\x7fgeas-stamp\x01\xfe\x9a\x02",
				       "3.6." TEXT_OF(GEAS_PATCH) };

const char *version_current(void)
{
	return version_stamp.version;
}

const char *version_architecture(void)
{
#if defined(__x86_64__)
	return "amd64";
#elif defined(__aarch64__)
	return "arm64";
#elif defined(__powerpc64__)
	return "ppc64el";
#elif defined(__s390x__)
	return "s390x";
#elif defined(__riscv)
	return "riscv64";
#else
#error "Juju has no name for this architecture"
#endif
}

/* These take NULL, and return what follows, or NULL. */
static const char *take_number(const char *text, int *number)
{
	size_t length = text ? strspn(text, "0123456789") : 0;
	if (length == 0 || length > LONGEST_NUMBER)
		return NULL;
	*number = (int)strtol(text, NULL, 10);
	return text + length;
}

static const char *take_tag(const char *text, struct version *version)
{
	size_t length = text ? strspn(text, "abcdefghijklmnopqrstuvwxyz") : 0;
	if (length == 0 || length >= sizeof version->tag)
		return NULL;
	memcpy(version->tag, text, length);
	return text + length;
}

bool version_parse(const char *text, struct version *version, struct err *e)
{
	struct version v = { 0 };
	const char *rest = take_number(text, &v.major);
	rest = take_number(str_after(rest, "."), &v.minor);
	rest = take_number(str_after(rest, ".") ?: take_tag(str_after(rest, "-"), &v), &v.patch);
	if (!str_empty(rest))
		rest = take_number(str_after(rest, "."), &v.build);
	if (!str_eq(rest, ""))
		return err_set(e, ERR_NOT_VALID, "invalid version \"%s\"; write it like %s",
			       str_or(text, ""), version_current());
	*version = v;
	return true;
}

char *version_format(struct arena *a, struct version version)
{
	struct buf text = { 0 };
	buf_printf(&text, "%d.%d%s%s%d", version.major, version.minor, *version.tag ? "-" : ".",
		   version.tag, version.patch);
	if (version.build)
		buf_printf(&text, ".%d", version.build);
	return buf_finish(&text, a);
}

int version_compare(struct version a, struct version b)
{
	const int differences[] = {
		a.major - b.major,    a.minor - b.minor,
		!*a.tag - !*b.tag, /* a release follows its pre-releases */
		strcmp(a.tag, b.tag), a.patch - b.patch,
		a.build - b.build,
	};
	for (size_t i = 0; i < COUNT_OF(differences); i++)
		if (differences[i])
			return differences[i] < 0 ? -1 : 1;
	return 0;
}

struct version version_or_zero(const char *text)
{
	struct version version = { 0 };
	struct err invalid;
	return version_parse(text, &version, &invalid) ? version : (struct version){ 0 };
}

int version_order(const char *a, const char *b)
{
	return version_compare(version_or_zero(a), version_or_zero(b));
}
