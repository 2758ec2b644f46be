/* An instance's user data hides its profiles', and the newer key hides the older at any level. */

#include "base/base64.h"
#include "cloud/lxd/client.h"

#define OLDER_KEY "user.user-data"
#define NEWER_KEY "cloud-init.user-data"
#define BOUNDARY "geas-user-data"

/* cloud-init tells a plain part's kind by its first line. */
static void add_part(struct arena *a, struct buf *message, const char *text)
{
	bool is_mime = strcasestr(text, "MIME-Version:") && text[0] != '#';

	buf_puts(message, "--" BOUNDARY "\n");
	if (is_mime)
		buf_printf(message, "%s\n", text);
	else
		buf_printf(message,
			   "Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\n%s\n",
			   base64_encode(a, text, strlen(text)));
}

/* Where both give a key, the later part wins. */
static const char *combine(struct arena *a, const char *theirs, const char *ours)
{
	SCOPED(buf_free) struct buf message = { 0 };

	if (str_empty(theirs))
		return ours;
	buf_puts(&message,
		 "Content-Type: multipart/mixed; boundary=\"" BOUNDARY "\"\nMIME-Version: 1.0\n\n");
	add_part(a, &message, theirs);
	add_part(a, &message, ours);
	buf_puts(&message, "--" BOUNDARY "--\n");
	return buf_finish(&message, a);
}

/* Old servers refuse the newer key, and old images read only the older. */
void lxd_put_user_data(struct arena *a, json_t *config, const json_t *inherited, const char *ours)
{
	const char *newer = json_get_text(inherited, NEWER_KEY);

	if (str_empty(ours))
		return;
	json_put_text(config, OLDER_KEY, combine(a, json_get_text(inherited, OLDER_KEY), ours));
	if (newer)
		json_put_text(config, NEWER_KEY, combine(a, newer, ours));
}
