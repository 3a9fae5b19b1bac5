/* Arithmetic that takes time, touches no shared memory and cannot be optimised away. */
#ifndef WORKLOADS_KIT_BURN_H
#define WORKLOADS_KIT_BURN_H

#include <stdint.h>

/* How many times its nominal time a watchdog should allow, on a slow or crowded core. */
enum { BURN_SLOWEST_FACTOR = 16 };

extern _Thread_local uint64_t burn_carry
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

static inline void burn(uint64_t rounds)
{
    /* Going on from the thread's last value keeps the processor from overlapping short tasks. */
    uint64_t value = burn_carry;
    for (; rounds > 0; rounds--)
        value = (value ^ (value >> 31)) * UINT64_C(0xd6e8feb86659fd93);
    burn_carry = value;
}

/* A round is a chain of five cycles, which is 1.5 ns at 3.3 GHz. Sizes that go through this are the
 * same work on every machine and in every sample. */
static inline uint64_t burn_nominal_rounds(int64_t duration_ns)
{
    return (uint64_t)(2 * duration_ns + 1) / 3;
}

/* A round's CPU time on this machine, for work that must last a real time. Takes about 3 ms. */
double burn_measure_round_ns(void);

#endif
