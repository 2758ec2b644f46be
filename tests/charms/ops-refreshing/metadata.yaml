name: ops-refreshing
summary: Uses charm-refresh, as the current database charms do
description: The test adds the libraries, under venv/, and refresh_versions.toml.
peers:
  refresh-v-three:
    interface: refresh
