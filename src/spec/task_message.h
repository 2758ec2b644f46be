/* How a task's message begins if the controller refused what it wrote. The words are Juju's. */
#pragma once

#define TASK_WRITES_REFUSED "committing requested changes failed"
