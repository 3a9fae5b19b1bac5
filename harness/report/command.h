#ifndef HARNESS_REPORT_COMMAND_H
#define HARNESS_REPORT_COMMAND_H

#include "support/error.h"

exit_status report_command(int argc, char **argv);

#endif
