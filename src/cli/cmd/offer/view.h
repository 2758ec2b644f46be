/* The parts of an offer, as every command prints them. JSON is a new reference. */
#pragma once

#include "cli/render/table.h"

/* {NAME: {interface, role}}, from the controller's list, or from its map. */
json_t *offer_shape_endpoints(struct arena *a, const json_t *wire);
/* {NAME: {display-name, access}} */
json_t *offer_shape_users(struct arena *a, const json_t *wire);
/* Ends the last row with the first of the shaped endpoints, and gives each other a row. */
void offer_endpoint_rows(struct table *t, const json_t *endpoints);
