# For terraform_day.py. The model has the subnet already. Round 2 uses the other space.
terraform {
  required_providers { juju = { source = "juju/juju" } }
}
provider "juju" {}

variable "key" {}
variable "round" { type = number }

data "juju_model" "m" {
  name  = "networks"
  owner = "admin"
}
resource "juju_space" "s" {
  model_uuid = data.juju_model.m.uuid
  for_each   = toset(["db", "storage"])
  name       = each.key
}
resource "juju_subnet" "n" {
  model_uuid = data.juju_model.m.uuid
  cidr       = "10.1.0.0/24"
  space_name = juju_space.s[var.round == 2 ? "storage" : "db"].name
}
resource "juju_application" "side" {
  model_uuid        = data.juju_model.m.uuid
  endpoint_bindings = [{ endpoint = "host", space = juju_subnet.n.space_name }]
  charm {
    name = "side"
    base = "ubuntu@22.04"
  }
}
data "juju_subnets" "d" {
  model_uuid = data.juju_model.m.uuid
  space_name = juju_subnet.n.space_name
}
output "cidrs" { value = keys(data.juju_subnets.d.subnets) }
