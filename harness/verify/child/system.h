/* libc's syscall, past any engine's wrapper and any sanitizer. Every child is linked with
 * --wrap=syscall, which gives it this name. */
#ifndef HARNESS_VERIFY_CHILD_SYSTEM_H
#define HARNESS_VERIFY_CHILD_SYSTEM_H

#include <sys/syscall.h>

long system_call(long number, ...) __asm__("__real_syscall");

#endif
