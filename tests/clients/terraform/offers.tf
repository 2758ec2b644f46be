# For terraform_day.py: an offer, access to it, and a relation from another model.
terraform {
  required_providers { juju = { source = "juju/juju" } }
}
provider "juju" {}

variable "key" {}
variable "round" { type = number }

resource "juju_model" "offering" { name = "offering" }
resource "juju_model" "consuming" { name = "consuming" }
resource "juju_user" "dev" {
  name     = "dev"
  password = "a password"
}

resource "juju_application" "db" {
  model_uuid = juju_model.offering.uuid
  name       = "db"
  charm { name = "shop" }
}
resource "juju_offer" "db" {
  model_uuid       = juju_model.offering.uuid
  application_name = juju_application.db.name
  name             = "shared"
  endpoints        = ["db"]
}
resource "juju_access_offer" "db" {
  offer_url = juju_offer.db.url
  read      = var.round == 1 ? [juju_user.dev.name] : null
  consume   = var.round == 2 ? [juju_user.dev.name] : null
}
data "juju_offer" "db" { url = juju_offer.db.url }

resource "juju_application" "web" {
  model_uuid = juju_model.consuming.uuid
  name       = "web"
  charm { name = "plain" }
}
resource "juju_integration" "across" {
  model_uuid = juju_model.consuming.uuid
  via        = "192.0.2.0/24"
  application {
    name     = juju_application.web.name
    endpoint = "db"
  }
  application { offer_url = data.juju_offer.db.url }
}
