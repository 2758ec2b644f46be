#include "spec/os_base.h"

#include <ctype.h>
#include <stdio.h>

#include "base/file.h"

#define OS_RELEASE_LIMIT (64 * KIB)

#define DISTRO_INFO "/usr/share/distro-info"
#define MOST_RELEASES 128

/* base_learn_releases fills the rows at the end. */
static struct release {
	char series[24], base[24];
} releases[MOST_RELEASES] = {
	{ "precise", "ubuntu@12.04" },  { "trusty", "ubuntu@14.04" },
	{ "xenial", "ubuntu@16.04" },   { "bionic", "ubuntu@18.04" },
	{ "cosmic", "ubuntu@18.10" },   { "disco", "ubuntu@19.04" },
	{ "eoan", "ubuntu@19.10" },     { "focal", "ubuntu@20.04" },
	{ "groovy", "ubuntu@20.10" },   { "hirsute", "ubuntu@21.04" },
	{ "impish", "ubuntu@21.10" },   { "jammy", "ubuntu@22.04" },
	{ "kinetic", "ubuntu@22.10" },  { "lunar", "ubuntu@23.04" },
	{ "mantic", "ubuntu@23.10" },   { "noble", "ubuntu@24.04" },
	{ "oracular", "ubuntu@24.10" }, { "plucky", "ubuntu@25.04" },
	{ "questing", "ubuntu@25.10" }, { "resolute", "ubuntu@26.04" },
	{ "bullseye", "debian@11" },    { "bookworm", "debian@12" },
	{ "trixie", "debian@13" },      { "centos7", "centos@7" },
	{ "centos9", "centos@9" },
};

static bool word_valid(const char *word)
{
	return isalnum((unsigned char)*word) && str_made_of(word, LOWERCASE DIGITS ".-_");
}

const char *base_parse(struct arena *a, const char *text, struct err *e)
{
	char *lower = arena_strdup(a, str_or(text, ""));
	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);

	const char *name = "";
	const char *track = "";
	const char *risk = "stable";
	if (str_cut(a, lower, '@', &name, &track))
		str_cut(a, track, '/', &track, &risk);
	if (word_valid(name) && word_valid(track) && str_has_word(RISKS, risk))
		return arena_printf(a, "%s@%s", name, track);
	const char *fault = arena_printf(a, "invalid base \"%s\"", str_or(text, ""));
	if (!strchr(lower, '@'))
		fault = "expected base string to contain os and channel separated by '@'";
	else if (str_ends_with(lower, "@"))
		fault = "empty channel not valid";
	return err_null(e, ERR_NOT_VALID, "%s; write it like %s", fault,
			str_or(base_from_series(lower), "ubuntu@24.04"));
}

const char *base_from_series(const char *series)
{
	for (size_t i = 0; i < COUNT_OF(releases); i++)
		if (*releases[i].series && str_eq(releases[i].series, series))
			return releases[i].base;
	return NULL;
}

const char *base_to_series(const char *base)
{
	for (size_t i = 0; i < COUNT_OF(releases); i++)
		if (*releases[i].base && str_eq(releases[i].base, base))
			return releases[i].series;
	return NULL;
}

/* The row that a release newer than all of its system's may take; or NULL. */
static struct release *row_for_newest(const char *system, const char *base)
{
	for (struct release *row = releases; row < releases + MOST_RELEASES; row++) {
		if (!*row->series)
			return row;
		if (str_after(row->base, system) && str_natural_compare(row->base, base) >= 0)
			break;
	}
	return NULL;
}

/* A line begins "26.04 LTS,Resolute Raccoon,resolute,". */
void base_learn_releases(const char *system, const char *table)
{
	SCOPED(arena_free) struct arena a = { 0 };

	STRINGS_EACH (line, strings_split(&a, table, "\r\n")) {
		const char *base =
			arena_printf(&a, "%s@%.*s", system, (int)strspn(line, DIGITS "."), line);
		struct release *row = row_for_newest(system, base);
		struct strings cells = strings_split(&a, row ? line : "", ",");
		const char *series = cells.count > 2 ? cells.items[2] : "";

		if (!row || !word_valid(series) || strlen(series) >= sizeof row->series ||
		    strlen(base) >= sizeof row->base)
			continue;
		snprintf(row->series, sizeof row->series, "%s", series);
		snprintf(row->base, sizeof row->base, "%s", base);
	}
}

void base_learn_host_releases(void)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err not_installed;

	STRINGS_EACH (system, STRINGS_OF("ubuntu", "debian"))
		base_learn_releases(system,
				    file_read(&a, arena_printf(&a, DISTRO_INFO "/%s.csv", system),
					      OS_RELEASE_LIMIT, NULL, &not_installed));
}

const char *base_preferred(struct strings bases)
{
	if (strings_contain(bases, DEFAULT_LTS))
		return DEFAULT_LTS;
	STRINGS_EACH (base, bases)
		if (strings_contain(STRINGS_OF("ubuntu@20.04", DEFAULT_LTS, "ubuntu@24.04"), base))
			return base;
	return bases.count ? bases.items[0] : NULL;
}

json_t *base_to_json(const char *base)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *name = "";
	const char *channel = "";
	if (base && str_cut(&a, base, '@', &name, &channel))
		channel = arena_printf(&a, "%s/stable", channel);
	json_t *json = json_object();
	json_put_text(json, "name", name);
	json_put_text(json, "channel", channel);
	return json;
}

bool base_from_json(struct arena *a, const json_t *json, const char **base, struct err *e)
{
	const char *name = json_get_or(json, "name", "");
	const char *channel = json_get_or(json, "channel", "");
	*base = NULL;
	if (!*name && !*channel)
		return true;
	*base = base_parse(a, arena_printf(a, "%s@%s", name, channel), e);
	return *base != NULL;
}

static const char *release_field(struct arena *a, struct strings lines, const char *prefix,
				 const char *fallback)
{
	STRINGS_EACH (line, lines) {
		struct strings words = strings_split(a, str_after(line, prefix), "\"' ");
		if (words.count)
			return words.items[0];
	}
	return fallback;
}

const char *base_from_os_release(struct arena *a, const char *text)
{
	struct err ignored;
	struct strings lines = strings_split(a, text ? str_skip_bom(text) : "", "\r\n");
	const char *base = arena_printf(a, "%s@%s", release_field(a, lines, "ID=", "linux"),
					release_field(a, lines, "VERSION_ID=", "rolling"));
	return str_or(base_parse(a, base, &ignored), "linux@rolling");
}

const char *base_of_host(struct arena *a)
{
	struct err ignored;
	return base_from_os_release(
		a, file_read(a, "/etc/os-release", OS_RELEASE_LIMIT, NULL, &ignored));
}
