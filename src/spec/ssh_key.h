/* OpenSSH's public keys, as lines of authorized_keys. Results belong to the arena. */
#pragma once

#include "base/err.h"
#include "base/str.h"

#define AUTHORIZED_KEYS "authorized-keys" /* of a model's config */
#define SSH_USER "ubuntu"
#define SSH_HOST_KEYS_DIR "/etc/ssh"
#define SSH_CLIENT_KEY_COMMENT "juju-client-key"

struct ssh_key {
	const char *line;    /* trimmed */
	const char *options; /* with the space after them, or "" */
	const char *type, *data, *comment;
};

struct ssh_keys {
	struct ssh_key *items;
	size_t count;
};

/* One line. Errors quote it, as Juju does, unless it is a private key. */
MUST_USE bool ssh_key_parse(struct arena *a, const char *line, struct ssh_key *key, struct err *e);
/* Skips what sshd would: comments, and lines that are not keys. */
struct ssh_keys ssh_keys_parse(struct arena *a, const char *text);

/* 45:7f:..., as Juju shows it, and SHA256:..., as OpenSSH does. */
char *ssh_key_md5(struct arena *a, const struct ssh_key *key);
char *ssh_key_sha256(struct arena *a, const struct ssh_key *key);

/*
 * A new text for an authorized_keys file. Lines that Geas wrote, which it knows by "Juju:" in their
 * comments, give way to the keys of `wanted`. Other lines stay.
 */
char *ssh_keys_merge(struct arena *a, const char *current, const char *wanted);

/* This host's, each as "TYPE DATA". */
struct strings ssh_host_keys_read(struct arena *a);

struct ssh_key_pair {
	const char *private_text, *public_line;
};

/* Ed25519, in OpenSSH's own formats. */
MUST_USE bool ssh_key_generate(struct arena *a, const char *comment, struct ssh_key_pair *pair,
			       struct err *e);
