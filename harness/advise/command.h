#ifndef HARNESS_ADVISE_COMMAND_H
#define HARNESS_ADVISE_COMMAND_H

#include "support/error.h"

exit_status advise_command(int argc, char **argv);

#endif
