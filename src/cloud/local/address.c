#include "cloud/local/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "spec/cidr.h"

#define ADDRESSES_DIR "addresses"
/* Bound, but never listened on. */
#define LEASE_PORT 17069
/* Each of the last three octets runs from 1 to 254, which leaves 127.0.0.0/16 to the host. */
#define OCTET_VALUES 254U
#define BLOCKS (OCTET_VALUES * OCTET_VALUES)
#define MAX_ATTEMPTS BLOCKS

int address_lease(const char *address, struct err *e)
{
	struct sockaddr_in local = { .sin_family = AF_INET, .sin_port = htons(LEASE_PORT) };
	if (inet_pton(AF_INET, address, &local.sin_addr) != 1) {
		err_set(e, ERR_NOT_VALID, "%s is not an address", address);
		return -1;
	}
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	/* A private address is in one controller's network alone, so its lease holds nothing. */
	if (fd >= 0 && !str_after(address, "127."))
		return fd;
	if (fd >= 0 && bind(fd, (const struct sockaddr *)&local, sizeof local) == 0)
		return fd;

	if (errno == EADDRINUSE)
		err_set(e, ERR_ALREADY_EXISTS,
			"address %s is taken: another controller's machine has it, or a program "
			"holds port %d",
			address, LEASE_PORT);
	else
		err_errno(e, "cannot bind address %s", address);
	fd_close(&fd);
	return -1;
}

static char *nth_block(struct arena *a, const char *controller_uuid, unsigned n)
{
	uLong hash = crc32_z(0, (const Bytef *)controller_uuid, strlen(controller_uuid));
	unsigned block = (unsigned)((hash + n) % BLOCKS);
	return arena_printf(a, "127.%u.%u", 1 + block / OCTET_VALUES, 1 + block % OCTET_VALUES);
}

char *address_loopback_subnet(struct arena *a, const char *controller_uuid)
{
	const char *block = nth_block(a, controller_uuid, BLOCKS / 2);
	struct cidr range;

	return cidr_parse(arena_printf(a, "%s.0/22", block), &range) ? cidr_format(a, range) : NULL;
}

/* A subnet's first address is left out, since people expect a router there. NULL past the last. */
static char *nth_of_subnet(struct arena *a, const char *subnet, unsigned n)
{
	char *text = arena_alloc(a, INET_ADDRSTRLEN);
	struct cidr range;
	uint32_t address;

	if (!cidr_parse(subnet, &range) || n + 2 >= UINT32_MAX >> range.bits)
		return NULL;
	memcpy(&address, range.bytes, sizeof address);
	address = htonl(ntohl(address) + n + 2);
	inet_ntop(AF_INET, &address, text, INET_ADDRSTRLEN);
	return text;
}

/* Each controller counts up from a /24 of its own, so even stopped ones rarely meet. */
static char *nth_address(struct arena *a, const struct sandbox *s, const char *subnet, unsigned n)
{
	if (!str_empty(subnet))
		return nth_of_subnet(a, subnet, n);
	return arena_printf(a, "%s.%u", nth_block(a, s->mark.controller_uuid, n / OCTET_VALUES),
			    1 + n % OCTET_VALUES);
}

static char *claim_path(struct arena *a, const struct sandbox *s, const char *address)
{
	return arena_printf(a, "%s/" ADDRESSES_DIR "/%s", s->controller_dir, address);
}

/* Gives its lease; -1 on failure. */
static int allocate(struct arena *a, const struct sandbox *s, const char *subnet,
		    const char **taken, struct err *e)
{
	for (unsigned n = 0; n < MAX_ATTEMPTS; n++) {
		SCOPED(arena_free) struct arena scratch = { 0 };
		const char *address = nth_address(&scratch, s, subnet, n);
		if (!address) {
			err_set(e, ERR_LIMIT, "no address of subnet %s is free", subnet);
			return -1;
		}
		const char *claim = claim_path(&scratch, s, address);
		if (symlink(s->id, claim) != 0) {
			if (errno == EEXIST)
				continue;
			err_errno(e, "cannot write %s", claim);
			return -1;
		}
		int lease = address_lease(address, e);
		if (lease >= 0) {
			*taken = arena_strdup(a, address);
			return lease;
		}
		unlink(claim);
		if (e->code != ERR_ALREADY_EXISTS)
			return -1;
	}
	err_set(e, ERR_LIMIT, "no loopback address is free; does a program listen on port %d?",
		LEASE_PORT);
	return -1;
}

int address_allocate(struct arena *a, struct sandbox *s, struct err *e)
{
	if (!dir_make(path_join(a, s->controller_dir, ADDRESSES_DIR), 0700, e))
		return -1;

	int lease = allocate(a, s, s->subnet, &s->address, e);
	for (size_t i = 0; lease >= 0 && i < s->networks.count; i++) {
		const char *subnet = s->networks.items[i], *address = NULL;
		SCOPED(fd_close) int unneeded = allocate(a, s, subnet, &address, e);

		if (unneeded >= 0) {
			strings_add(a, &s->nics,
				    arena_printf(a, "%s%s", address, strchr(subnet, '/')));
		} else {
			address_release(s);
			fd_close(&lease);
		}
	}
	return lease;
}

static void release(const struct sandbox *s, const char *address)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *claim = claim_path(&a, s, cidr_address(&a, address));
	char holder[NAME_MAX + 1] = "";
	if (readlink(claim, holder, sizeof holder - 1) > 0 && str_eq(holder, s->id))
		unlink(claim);
}

void address_release(const struct sandbox *s)
{
	release(s, s->address);
	STRINGS_EACH (nic, s->nics)
		release(s, nic);
}
