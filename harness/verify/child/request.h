/* The child's arguments, for an engine that takes more than protocol_request holds. */
#ifndef HARNESS_VERIFY_CHILD_REQUEST_H
#define HARNESS_VERIFY_CHILD_REQUEST_H

#include "verify/protocol.h"
#include "verify/records.h"

/* The value of NAME=VALUE, or NULL. */
const char *request_argument(char **argv, const char *name);

#endif
