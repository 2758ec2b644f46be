# For terraform_day.py, with version 1 or later of the provider. Round 2 changes all that it can.
terraform {
  required_providers { juju = { source = "juju/juju" } }
}
provider "juju" {}

variable "key" {}
variable "round" { type = number }
locals {
  two   = var.round == 2
  model = juju_model.m.uuid
}

resource "juju_model" "m" {
  name        = "tf"
  config      = { logging-config = local.two ? "<root>=DEBUG" : "<root>=INFO" }
  annotations = local.two ? { team = "b" } : { team = "a", tier = "1" }
}
resource "juju_model" "clouded" {
  name        = "tf2"
  constraints = local.two ? "mem=2048M" : "mem=1024M"
  cloud {
    name   = "local"
    region = "localhost"
  }
}
resource "juju_machine" "m0" {
  model_uuid  = local.model
  base        = "ubuntu@22.04"
  annotations = { rack = local.two ? "2" : "1" }
}
resource "juju_machine" "bare" {
  model_uuid        = local.model
  wait_for_hostname = true
}
resource "juju_storage_pool" "p" {
  model_uuid       = local.model
  name             = "scratch"
  storage_provider = "rootfs"
}

resource "juju_application" "db" {
  model_uuid = local.model
  name       = "db"
  units      = local.two ? 1 : 2
  trust      = local.two
  config     = local.two ? { name = "b", count = 4 } : { name = "a", count = 3, flag = true }
  charm {
    name    = "shop"
    channel = local.two ? "latest/edge" : "latest/stable"
    base    = "ubuntu@22.04"
  }
  expose {}
}
resource "juju_application" "pinned" {
  model_uuid  = local.model
  name        = "pinned"
  units       = local.two ? 2 : 1
  constraints = "cores=1"
  resources   = { blob = local.two ? "2" : "1" }
  charm {
    name     = "shop"
    channel  = "latest/stable"
    revision = local.two ? 2 : 1
    base     = "ubuntu@22.04"
  }
  expose {
    endpoints = "db"
    cidrs     = local.two ? "192.0.2.0/24" : "198.51.100.0/24"
  }
}
resource "juju_application" "web" {
  model_uuid        = local.model
  name              = "web"
  machines          = [juju_machine.m0.machine_id]
  endpoint_bindings = local.two ? [{ endpoint = "db", space = "alpha" }] : null
  charm {
    name = "plain"
    base = "ubuntu@22.04"
  }
}
resource "juju_application" "disk" {
  model_uuid         = local.model
  name               = "disk"
  storage_directives = { data = "${juju_storage_pool.p.name},1,10M" }
  charm { name = "disk" }
}
resource "juju_application" "bare" {
  model_uuid = local.model
  charm { name = "plain" }
}
resource "juju_application" "sub" {
  model_uuid = local.model
  name       = "side"
  charm {
    name = "side"
    base = "ubuntu@22.04"
  }
}
resource "juju_integration" "i" {
  model_uuid = local.model
  application { name = juju_application.db.name }
  application { name = juju_application.web.name }
}
resource "juju_integration" "sub" {
  model_uuid = local.model
  application {
    name     = juju_application.web.name
    endpoint = "juju-info"
  }
  application {
    name     = juju_application.sub.name
    endpoint = "host"
  }
}
resource "juju_action" "greet" {
  model_uuid       = local.model
  application_name = juju_application.web.name
  unit             = "web/leader"
  action_name      = "greet"
  args             = { name = local.two ? "Bo" : "Ana" }
}

resource "juju_secret" "s" {
  model_uuid = local.model
  name       = "pw"
  value      = { key = local.two ? "two" : "one" }
  info       = "note"
}
resource "juju_access_secret" "a" {
  model_uuid   = local.model
  secret_id    = juju_secret.s.secret_id
  applications = [local.two ? juju_application.web.name : juju_application.db.name]
}
resource "juju_user" "u" {
  name         = "ana"
  display_name = "Ana"
  password     = local.two ? "password-two" : "password-one"
}
resource "juju_access_model" "a" {
  model_uuid = local.model
  access     = "write"
  users      = [juju_user.u.name]
}
resource "juju_ssh_key" "k" {
  model_uuid = local.model
  payload    = var.key
}
resource "juju_cloud" "metal" {
  name       = "metal"
  type       = "maas"
  auth_types = ["oauth1"]
  endpoint   = "http://127.0.0.1:${local.two ? 2 : 1}/MAAS"
}
resource "juju_credential" "c" {
  name       = "rack"
  auth_type  = "oauth1"
  attributes = { maas-oauth = local.two ? "d:e:f" : "a:b:c" }
  cloud { name = juju_cloud.metal.name }
}

data "juju_model" "by_uuid" { uuid = local.model }
data "juju_model" "by_name" {
  name       = juju_model.m.name
  owner      = "admin"
  depends_on = [juju_model.m]
}
data "juju_application" "d" {
  model_uuid = local.model
  name       = juju_application.db.name
}
data "juju_machine" "d" {
  model_uuid = local.model
  machine_id = juju_machine.m0.machine_id
}
data "juju_secret" "d" {
  model_uuid = local.model
  name       = juju_secret.s.name
}
data "juju_storage_pool" "d" {
  model_uuid = local.model
  name       = juju_storage_pool.p.name
}
data "juju_space" "d" {
  model_uuid = local.model
  name       = "alpha"
}
data "juju_action" "d" {
  model_uuid = local.model
  action_id  = juju_action.greet.action_id
}
