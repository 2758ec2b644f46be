/* Who may take a backup, and what it says about itself. */

#include "api/facades.h"
#include "model/model.h"

static bool open_backup(struct call *c, UNUSED struct err *e)
{
	const struct row *controller = controller_get(c->tx);

	json_put_text(c->result, "controller-uuid", row_text(controller, "uuid"));
	json_put_text(c->result, "controller-name", row_text(controller, "name"));
	json_put_text(c->result, "cloud-type",
		      sql_text(c->tx, "SELECT type FROM cloud WHERE id = ?",
			       row_int(controller, "cloud_id")));
	return true;
}

const struct method backup_methods[] = {
	{ "Http", "OpenBackup", ACCESS_SUPERUSER, open_backup },
	{ 0 },
};
