/* Seeded models of a noisy machine, for simulations. */
#ifndef TESTS_ANALYZE_NOISE_H
#define TESTS_ANALYZE_NOISE_H

#include <glib.h>
#include <stdbool.h>

typedef enum noise_kind {
    NOISE_NORMAL,
    NOISE_HEAVY,  /* Cauchy */
    NOISE_SPIKY,  /* one sample in 7 is held up */
    NOISE_BURSTY, /* spells of about 10 samples that are much slower and noisier */
    NOISE_KINDS
} noise_kind;

typedef struct noise {
    noise_kind kind;
    double spread; /* of the logarithm, in calm times */
    GRand *random;
    bool in_burst;
} noise;

const char *noise_name(noise_kind kind);

/* The factor by which the next sample is off. */
double noise_next(noise *source);

#endif
