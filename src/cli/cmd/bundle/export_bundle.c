/* export-bundle. */
#include "base/file.h"
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cli/saved_file.h"

struct export_options {
	const char *filename;
	bool with_defaults, with_series;
};

static bool export_bundle(struct invocation *in, struct err *e)
{
	const struct export_options *options = in->options;
	struct session *s = session_open_model(in, e);
	json_t *params = json_pack("{s:b, s:b}", "include-charm-defaults", options->with_defaults,
				   "include-series", options->with_series);
	const char *text =
		json_get_text(session_call_plain(s, "Bundle.ExportBundle", params, e), "result");
	if (!text)
		return false;
	if (!options->filename) {
		output_exact(in, text, strlen(text));
		return true;
	}

	SCOPED(saved_file_close) struct saved_file file = { 0 };
	if (!saved_file_begin(in->arena, &file, options->filename, e))
		return false;
	if (!fd_write_all(file.fd, text, strlen(text)))
		return err_errno(e, "cannot write %s", options->filename);
	/* Options may hold passwords. */
	if (!saved_file_finish(&file, 0600, e))
		return false;
	output_printf(in, "Bundle successfully exported to %s\n", options->filename);
	return true;
}

static const struct flag export_flags[] = {
	{ "filename", 0, "Write it to this file", AT(struct export_options, filename) },
	{ "include-charm-defaults", 0, "List options that were never set too",
	  AT(struct export_options, with_defaults) },
	{ "include-series", 0, "Give the series beside each base",
	  AT(struct export_options, with_series) },
	{ 0 },
};

const struct command cmd_export_bundle = {
	.name = "export-bundle",
	.summary = "Print the model as a bundle.",
	.help = "A local charm appears by its local: URL, which any model of this controller can\n"
		"deploy for as long as one of them has the charm.\n",
	.shared = WITH_MODEL,
	OPTIONS(struct export_options, export_flags),
	.run = export_bundle,
};
