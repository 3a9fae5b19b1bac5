/* The stacks on which the pool's threads take turns, all on one real thread.
 *
 * Each fiber borrows the thread pointer of a real thread that sleeps for ever. So it has its own
 * errno and its own _Thread_local variables, at addresses that other threads may use. */
#ifndef HARNESS_EXPLORE_CORE_FIBER_H
#define HARNESS_EXPLORE_CORE_FIBER_H

typedef struct fiber {
    void *stack_pointer;
    char *thread_pointer;
    char *stack_top;
} fiber;

/* Makes the fiber of stack slot `slot` start afresh at `entry`, which must not return. */
void fiber_start(fiber *self, unsigned slot, void (*entry)(void));

void fiber_switch(fiber *from, const fiber *to);

#endif
