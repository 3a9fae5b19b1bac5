#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char last_error[256];

const char *pb_status_text(pb_status status)
{
#define STATUS_TEXT(name, text) text,
    static const char *const texts[] = {PB_STATUSES(STATUS_TEXT)};
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

const char *pb_last_error(void) { return last_error; }

pb_status pb__fail(pb_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    return status;
}
