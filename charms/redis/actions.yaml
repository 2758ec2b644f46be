backup:
  description: Save a snapshot of the data under /var/backups/redis.
  additionalProperties: false
