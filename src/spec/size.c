#include "spec/size.h"

#include <math.h>

#include "base/str.h"

#define BITS_PER_STEP 10

static const char steps[] = "MGTPE";

bool size_parse(const char *text, int64_t *mebibytes, struct err *e)
{
	char *suffix;
	double size = strtod(text, &suffix);
	bool is_decimal = suffix != text && suffix == text + strspn(text, "0123456789.");

	const char *step = *suffix ? strchr(steps, *suffix) : NULL;
	if (step) {
		size = ldexp(size, BITS_PER_STEP * (int)(step - steps));
		suffix++;
	}
	bool ends = !*suffix || (step && (str_eq(suffix, "B") || str_eq(suffix, "iB")));
	if (!is_decimal || !ends || size > (double)LARGEST_SIZE)
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not a size, such as 512M or 1.5G",
			       text);
	*mebibytes = (int64_t)ceil(size);
	return true;
}

static const char *display(struct arena *a, double size, double base, const char *unit)
{
	const char *step = steps;

	for (; size >= base && step[1]; step++)
		size /= base;
	size = round(size * 10) / 10;
	return arena_printf(a, "%.*f %c%s", size < 10, size, *step, unit);
}

const char *size_display(struct arena *a, int64_t mebibytes)
{
	return mebibytes > 0 ? display(a, (double)mebibytes, KIB, "iB") : "";
}

const char *size_display_decimal(struct arena *a, int64_t megabytes)
{
	return display(a, (double)megabytes, 1000, "B");
}
