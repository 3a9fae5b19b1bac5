#ifndef HARNESS_COMPARE_COMMAND_H
#define HARNESS_COMPARE_COMMAND_H

#include "support/error.h"

exit_status compare_command(int argc, char **argv);

#endif
