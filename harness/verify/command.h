/* The commands for checking a pool. The manuals are docs/verify.md and docs/your-pool.md. */
#ifndef HARNESS_VERIFY_COMMAND_H
#define HARNESS_VERIFY_COMMAND_H

#include "support/error.h"

exit_status verify_command(int argc, char **argv);
exit_status mutate_command(int argc, char **argv);
exit_status new_command(int argc, char **argv);

#endif
