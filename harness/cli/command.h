#ifndef HARNESS_CLI_COMMAND_H
#define HARNESS_CLI_COMMAND_H

#include "support/error.h"

exit_status list_command(int argc, char **argv);
exit_status run_command(int argc, char **argv);

#endif
