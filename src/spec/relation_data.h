/* What agent and controller both say of relation data. */
#pragma once

/* Takes the unit, the relation's key, and the unit again. Charm libraries match its end. */
#define SETTINGS_NOT_FOUND \
	"cannot read settings for unit \"%s\" in relation \"%s\": unit \"%s\": settings not found"
