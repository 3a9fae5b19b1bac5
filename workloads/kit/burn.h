/* Arithmetic that takes time, touches no shared memory and cannot be optimised away. */
#ifndef WORKLOADS_KIT_BURN_H
#define WORKLOADS_KIT_BURN_H

#include <stdint.h>

/* A round is a chain of five cycles, so this is its time at 2.5 GHz. Sizes that use it are the same
 * work on every machine and in every sample. */
enum { BURN_NOMINAL_ROUND_NS = 2 };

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

static inline uint64_t burn_nominal_rounds(int64_t duration_ns)
{
    return (uint64_t)(duration_ns + BURN_NOMINAL_ROUND_NS - 1) / BURN_NOMINAL_ROUND_NS;
}

/* A round's CPU time on this machine, for work that must last a real time. Takes about 3 ms. */
double burn_measure_round_ns(void);

#endif
