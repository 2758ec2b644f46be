/*
 * libarchive's zip reader can call on Zstandard, which no tool packs charms with and Juju cannot
 * read. These stand in its place, and keep 200 KB out of the binary.
 */

#include <zstd.h>

#include "base/attrs.h"

ZSTD_DStream *ZSTD_createDStream(void)
{
	return NULL;
}

size_t ZSTD_initDStream(UNUSED ZSTD_DStream *zds)
{
	return 0;
}

size_t ZSTD_decompressStream(UNUSED ZSTD_DStream *zds, UNUSED ZSTD_outBuffer *output,
			     UNUSED ZSTD_inBuffer *input)
{
	return 0;
}

size_t ZSTD_DStreamOutSize(void)
{
	return 0;
}

size_t ZSTD_freeDStream(UNUSED ZSTD_DStream *zds)
{
	return 0;
}

unsigned ZSTD_isError(UNUSED size_t code)
{
	return true;
}

const char *ZSTD_getErrorName(UNUSED size_t code)
{
	return "Zstandard is not supported; pack the charm with deflate";
}
