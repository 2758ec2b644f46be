#include "spec/charm/url.h"

#include "spec/names.h"
#include "spec/os_base.h"

#define MOST_CHANNEL_PARTS 3
#define ARCHITECTURES "amd64 arm64 armhf i386 ppc64el riscv64 s390x"
#define DEFAULT_RISK "stable"

static void read_name(struct arena *a, const char *text, struct charm_url *url)
{
	const char *hyphen = strrchr(text, '-');

	url->name = text;
	if (hyphen && hyphen[1] != '+' && str_to_int(hyphen + 1, &url->revision))
		url->name = arena_strndup(a, text, (size_t)(hyphen - text));
	else
		url->revision = ANY_REVISION;
}

/* An owner's name could hold what a charm's cannot. */
static const char *owner_in_name(struct arena *a, const char *owner)
{
	return str_translate(arena_strdup(a, owner), ".+_", "---");
}

struct charm_url charm_url_split(struct arena *a, const char *text)
{
	const char *old = str_after(text, "cs:");
	const char *rest = old ?: str_after(text, "ch:") ?: str_after(text, "local:");
	struct strings parts = strings_split(a, str_or(rest, text), "/");
	struct charm_url url = { .local = charm_url_is_local(text), .revision = ANY_REVISION };
	const char *owner = NULL;
	size_t next = 0;

	if (parts.count > 1 && old && (owner = str_after(parts.items[0], "~")))
		next++;
	if (parts.count > next + 1 && str_has_word(ARCHITECTURES, parts.items[next]))
		url.architecture = parts.items[next++];
	if (parts.count > next + 1)
		url.series = parts.items[next++];
	if (parts.count == next + 1)
		read_name(a, parts.items[next], &url);
	if (url.name && owner)
		url.name = arena_printf(a, "%s-%s", owner_in_name(a, owner), url.name);
	if (str_eq(url.series, "bundle"))
		url.series = NULL;
	return url;
}

bool charm_url_parse(struct arena *a, const char *text, struct charm_url *url, struct err *e)
{
	*url = charm_url_split(a, text);
	if (url->local)
		url->name = NULL;
	if (url->name && application_name_valid(url->name) &&
	    (!url->series || application_name_valid(url->series)))
		return true;
	return err_set(
		e, ERR_NOT_VALID,
		"cannot parse name and/or revision in URL \"%s%s\": name \"%s\" not valid; a path starts with ./ or /",
		strchr(text, ':') ? "" : "ch:", text, str_or(url->name, text));
}

char *charm_url_format(struct arena *a, struct charm_url url)
{
	const char *revision =
		url.revision < 0 ? "" : arena_printf(a, "-%lld", (long long)url.revision);

	return arena_printf(a, "ch:%s%s%s%s", str_or(url.architecture, ""),
			    url.architecture ? "/" : "", url.name, revision);
}

bool charm_url_is_local(const char *text)
{
	return str_after(str_or(text, ""), "local:") != NULL;
}

bool release_channel_parse(struct arena *a, const char *text, struct release_channel *channel,
			   struct err *e)
{
	struct strings parts = strings_split(a, str_or(text, DEFAULT_RISK), "/");
	size_t next = 0;

	*channel = (struct release_channel){ .risk = DEFAULT_RISK };
	if (parts.count > 0 && !str_has_word(RISKS, parts.items[0]))
		channel->track = parts.items[next++];
	if (next < parts.count)
		channel->risk = parts.items[next++];
	if (next < parts.count)
		channel->branch = parts.items[next++];
	if (next > 0 && next == parts.count && str_has_word(RISKS, channel->risk))
		return true;

	const char *fault = arena_printf(a, "risk in channel \"%s\" not valid", text);
	if (parts.count > MOST_CHANNEL_PARTS)
		fault = arena_printf(a, "channel is malformed and has too many components \"%s\"",
				     text);
	return err_set(
		e, ERR_NOT_VALID,
		"%s; write [TRACK/]RISK[/BRANCH], where the risk is stable, candidate, beta or edge",
		fault);
}

char *release_channel_format(struct arena *a, struct release_channel channel)
{
	return arena_printf(a, "%s%s%s%s%s", str_or(channel.track, ""), channel.track ? "/" : "",
			    channel.risk, channel.branch ? "/" : "", str_or(channel.branch, ""));
}
