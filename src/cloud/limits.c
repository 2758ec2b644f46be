/* The constraints that a type of cloud can never meet. */
#include "cloud/type.h"
#include "spec/version.h"

bool cloud_check_architecture(const struct cloud_type *type, const char *wanted, bool has_binary,
			      struct err *e)
{
	return (!type->is_local && (has_binary || !type->has_one_architecture)) ||
	       str_eq(wanted, version_architecture()) ||
	       err_set(e, ERR_NOT_SUPPORTED,
		       "invalid constraint value: arch=%s\nvalid values are: [%s]", wanted,
		       version_architecture());
}

bool cloud_check_constraints(const struct cloud_type *type, const json_t *constraints,
			     struct err *e)
{
	const char *virt_type = json_get_text(constraints, "virt-type");

	return !type->virt_type || str_empty(virt_type) ||
	       str_has_word(type->virt_type, virt_type) ||
	       err_set(e, ERR_NOT_SUPPORTED, "virt-type=%s is not built yet", virt_type);
}
