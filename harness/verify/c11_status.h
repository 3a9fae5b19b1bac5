/* For the engines, which all build C11 threads on their pthread calls. */
#ifndef HARNESS_VERIFY_C11_STATUS_H
#define HARNESS_VERIFY_C11_STATUS_H

#include <errno.h>
#include <threads.h>

static inline int as_c11_status(int error)
{
    switch (error) {
    case 0:
        return thrd_success;
    case EBUSY:
        return thrd_busy;
    case ETIMEDOUT:
        return thrd_timedout;
    default:
        return thrd_error;
    }
}

#endif
