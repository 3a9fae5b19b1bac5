/* All that depends on the processor: x86-64 and AArch64. swapcontext would cost a system call a
 * switch, and would leave the thread pointer as it is. */
#ifndef HARNESS_EXPLORE_CORE_MACHINE_H
#define HARNESS_EXPLORE_CORE_MACHINE_H

#include <stdint.h>

void machine_inspect(void);

char *machine_thread_pointer(void);
void machine_set_thread_pointer(char *pointer);

/* Saves the registers on this stack and its pointer in *from, and continues on the stack `to`. */
void machine_switch(void **from, void *to);

/* A stack pointer for machine_switch, which then calls `entry`. */
void *machine_prepare(char *stack_top, void (*entry)(void));

/* Where a signal struck, from its handler's third argument. */
uintptr_t machine_signal_address(const void *context);
void *machine_signal_frame(const void *context);

#endif
