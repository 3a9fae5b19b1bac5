/* What the library's tests share. A test that hangs is ended by CTest's time limit. */
#ifndef PB_TESTS_SUPPORT_H
#define PB_TESTS_SUPPORT_H

#include <poolbench/backend.h>
#include <poolbench/pool.h>

#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* One design with one set of options. */
typedef struct subject {
    char text[128];
    unsigned workers;
    pb_promises promises;
} subject;

/* Runs the tests, whose state is a subject, on every design and variant. Returns the failures. */
int test_every_design(const struct CMUnitTest *tests, size_t count, unsigned workers);

/* Skips the test if the subject waives any of `lacks`, or has any of `traits`. */
void require(const subject *design, unsigned lacks, unsigned traits);

pb_pool *make_pool(const char *design, pb_config config);
void submit_until_taken(pb_pool *pool, pb_task_fn fn, void *arg);
void nap(void);
unsigned live_threads(pb_pool *pool);

void add_one(void *atomic_int_count);
void add_discard(void *atomic_int_count, pb_task_fn fn, void *arg);

/* Holds the tasks that wait at it until it is opened. */
typedef struct gate {
    atomic_int arrived;
    atomic_bool open;
} gate;

void wait_at_gate(void *closed_gate);
void await_count(atomic_int *count, int wanted);

/* Occupies `count` workers until the gate opens. */
void occupy(pb_pool *pool, gate *closed, int count);

#endif
