#ifndef PB_CORE_STATUS_H
#define PB_CORE_STATUS_H

#include <poolbench/base.h>

/* Sets pb_last_error(), and returns `status`. */
__attribute__((format(printf, 2, 3))) pb_status pb__fail(pb_status status, const char *format, ...);

#endif
