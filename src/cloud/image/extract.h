/*
 * Writes a tar stream into "/". Links are followed as they will be in a machine, so the caller must
 * have changed its root to the image's folder.
 */
#pragma once

#include "base/err.h"

enum tar_kind {
	TAR_WHOLE,
	TAR_LAYER, /* of an OCI image: its whiteouts remove what earlier layers wrote */
};

MUST_USE bool extract_tar(int stream, enum tar_kind kind, struct err *e);
