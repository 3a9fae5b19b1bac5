#include "measure/status.h"

#include <string.h>

static const char *const names[] = {
    [CELL_PENDING] = "pending",         [CELL_OK] = "ok",           [CELL_WRONG] = "wrong",
    [CELL_CRASHED] = "crashed",         [CELL_TIMEOUT] = "timeout", [CELL_TOO_SLOW] = "too-slow",
    [CELL_UNSUPPORTED] = "unsupported", [CELL_FAILED] = "failed",
};

const char *cell_status_name(cell_status status) { return names[status]; }

bool cell_status_parse(const char *name, cell_status *status)
{
    for (unsigned i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(name, names[i]) == 0) {
            *status = (cell_status)i;
            return true;
        }
    }
    return false;
}
