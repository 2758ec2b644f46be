#include "net/descriptor.h"

#include <string.h>
#include <sys/socket.h>

union control {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
};

static struct msghdr message_of(struct iovec *data, union control *control)
{
	return (struct msghdr){
		.msg_iov = data,
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof *control,
	};
}

bool descriptor_send(int socket, int fd, struct err *e)
{
	union control control = { { CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS } };
	struct iovec data = { &(char){ 0 }, 1 };
	const struct msghdr message = message_of(&data, &control);

	memcpy(control.bytes + CMSG_LEN(0), &fd, sizeof fd);
	return sendmsg(socket, &message, MSG_NOSIGNAL) == 1 ||
	       err_errno(e, "cannot pass a descriptor");
}

bool descriptor_receive(int socket, void *bytes, size_t size, int *fd)
{
	union control control = { 0 };
	struct iovec data = { bytes, size };
	struct msghdr message = message_of(&data, &control);

	if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) <= 0)
		return false;
	if (control.header.cmsg_type == SCM_RIGHTS)
		memcpy(fd, control.bytes + CMSG_LEN(0), sizeof *fd);
	return true;
}
