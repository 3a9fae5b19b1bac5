/* What Node.js does with a request, a file read and some password hashes. The loop's thread waits
 * for the request itself. The rest goes to the pool, where the read is a chain of short tasks: each
 * is queued by the loop when the one before it has ended, and so behind every waiting hash. */
#include "experiments/loopback.h"
#include "kit/clock.h"
#include "kit/submit.h"
#include "kit/tally.h"
#include "workload.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/pbkdf2.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HASHES, ROUNDS, BYTES };
enum { OPEN, STAT, READ, CLOSE, FILE_STEPS };
enum { MOST_HASHES = 8, KEY_BYTES = 32, REQUEST_BYTE = 'R' };

static const pb_option options[] = {
    [HASHES] = {"hashes", PB_OPTION_INTEGER, 1, MOST_HASHES, "4", "how many PBKDF2 hashes"},
    [ROUNDS] = {"rounds", PB_OPTION_INTEGER, 1, 1e8, "100000", "the iterations of each"},
    [BYTES] = {"bytes", PB_OPTION_INTEGER, 1, 1e8, "16384", "the size of the file"},
    {0}};

typedef struct job {
    struct event_loop *loop;
    unsigned number; /* the file's steps come first */
    int64_t queued_ns, start_ns, end_ns;
    int cause; /* errno, where a step failed */
    uint8_t key[KEY_BYTES];
} job;

typedef struct event_loop {
    unsigned hashes, rounds;
    size_t bytes;
    uint8_t expected_key[KEY_BYTES];
    char *written, *got;
    FILE *stored;
    char path[32];
    int reading;
    struct stat facts;
    int step_ended; /* an eventfd; valid while `stored` is */
    loopback network;
    job jobs[FILE_STEPS + MOST_HASHES];
    int64_t origin_ns, request_end_ns;
    _Atomic(unsigned) steps_done;
} event_loop;

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    demands->bytes += 2 * values[BYTES].real;
    demands->quiet_ns += values[HASHES].integer * values[ROUNDS].integer * 5000;
    return NULL;
}

static void derive_key(unsigned rounds, uint8_t *key)
{
    static const uint8_t password[] = "correct horse", salt[] = "battery staple";
    pbkdf2_hmac_sha256(sizeof password, password, rounds, sizeof salt, salt, KEY_BYTES, key);
}

static bool do_file_step(event_loop *self, unsigned step)
{
    switch (step) {
    case OPEN:
        return (self->reading = open(self->path, O_RDONLY | O_CLOEXEC)) >= 0;
    case STAT:
        return fstat(self->reading, &self->facts) == 0;
    case READ:
        return read(self->reading, self->got, self->bytes) >= 0;
    default:
        return close(self->reading) == 0;
    }
}

static void run_job(void *arg)
{
    job *work = arg;
    event_loop *self = work->loop;
    work->start_ns = clock_now_ns() - self->origin_ns;
    if (work->number >= FILE_STEPS)
        derive_key(self->rounds, work->key);
    else if (!do_file_step(self, work->number))
        work->cause = errno;
    work->end_ns = clock_now_ns() - self->origin_ns;
    tally_task(work->number);
    if (work->number < FILE_STEPS) {
        /* Pairs with the acquire in run_loop, which passes the step's work on to the next. */
        atomic_store_explicit(&self->steps_done, work->number + 1, memory_order_release);
        eventfd_write(self->step_ended, 1);
    }
}

static void queue_job(workload_run *run, unsigned number)
{
    event_loop *self = run->state;
    self->jobs[number] =
        (job){.loop = self, .number = number, .queued_ns = clock_now_ns() - self->origin_ns};
    submit_outside(run->pool, run_job, &self->jobs[number]);
}

static void give_up(workload_run *run, const char *what, int cause)
{
    answer_give_verdict(&run->answer, ANSWER_FAILED, "could not %s: %s", what, strerror(cause));
}

/* The file has no name, so nothing is left behind when the process is killed. */
static bool store_file(event_loop *self)
{
    for (size_t i = 0; i < self->bytes; i++)
        self->written[i] = (char)(tally_hash(i) >> 32);
    if (!(self->stored = tmpfile()))
        return false;
    self->step_ended = eventfd(0, EFD_CLOEXEC);
    snprintf(self->path, sizeof self->path, "/proc/self/fd/%d", fileno(self->stored));
    return self->step_ended >= 0 &&
           fwrite(self->written, 1, self->bytes, self->stored) == self->bytes &&
           fflush(self->stored) == 0;
}

static void set_up(workload_run *run)
{
    event_loop *self = run->state;
    self->hashes = (unsigned)run->options[HASHES].integer;
    self->rounds = (unsigned)run->options[ROUNDS].integer;
    self->bytes = (size_t)run->options[BYTES].integer;
    self->written = workload_allocate(run, self->bytes, 1);
    self->got = workload_allocate(run, self->bytes, 1);
    if (!self->written || !self->got)
        return;
    derive_key(self->rounds, self->expected_key);
    if (!store_file(self))
        give_up(run, "write a temporary file", errno);
    else if (!loopback_start(&self->network))
        give_up(run, "serve on the loopback address", errno);
    else
        workload_start_pool(run, (pb_config){0});
}

static void prepare(workload_run *run)
{
    event_loop *self = run->state;
    memset(self->got, 0, self->bytes);
    atomic_init(&self->steps_done, 0);
}

static void run_loop(workload_run *run)
{
    event_loop *self = run->state;
    struct pollfd waits[] = {{.fd = self->step_ended, .events = POLLIN},
                             {.fd = self->network.client, .events = POLLIN}};
    struct pollfd *file = &waits[0], *request = &waits[1];
    for (unsigned steps_queued = 1; file->fd >= 0 || request->fd >= 0;) {
        if (poll(waits, 2, -1) < 0)
            continue;
        if (request->revents) {
            char byte = 0;
            if (read(request->fd, &byte, 1) != 1 || byte != REQUEST_BYTE)
                give_up(run, "read the answer to the request", EPROTO);
            self->request_end_ns = clock_now_ns() - self->origin_ns;
            request->fd = -1;
        }
        eventfd_t ended;
        if (!file->revents || eventfd_read(file->fd, &ended) != 0)
            continue;
        /* Pairs with the release in run_job. */
        unsigned done = atomic_load_explicit(&self->steps_done, memory_order_acquire);
        if (done == FILE_STEPS)
            file->fd = -1;
        else if (done == steps_queued)
            queue_job(run, steps_queued++);
    }
}

static void iterate(workload_run *run)
{
    event_loop *self = run->state;
    self->origin_ns = clock_now_ns();
    if (write(self->network.client, &(char){REQUEST_BYTE}, 1) != 1) {
        give_up(run, "send the request", errno);
        return;
    }
    queue_job(run, OPEN);
    for (unsigned i = 0; i < self->hashes; i++)
        queue_job(run, FILE_STEPS + i);
    run_loop(run);
    pb_wait_idle(run->pool);
}

static void add_events(workload_answer *answer, const event_loop *self)
{
#define STATES(row)                                                                                \
    {                                                                                              \
        row ": queued", row ": running"                                                            \
    }
    static const char *const names[1 + MOST_HASHES][2] = {
        STATES("file"),   STATES("hash 1"), STATES("hash 2"), STATES("hash 3"), STATES("hash 4"),
        STATES("hash 5"), STATES("hash 6"), STATES("hash 7"), STATES("hash 8")};
    answer_add_event(answer,
                     (answer_event){"request: outside the pool", 0, 0, self->request_end_ns});
    for (unsigned i = 0; i < FILE_STEPS + self->hashes; i++) {
        const job *work = &self->jobs[i];
        unsigned row = i < FILE_STEPS ? 0 : 1 + i - FILE_STEPS;
        answer_add_event(answer,
                         (answer_event){names[row][0], 1 + row, work->queued_ns, work->start_ns});
        answer_add_event(answer,
                         (answer_event){names[row][1], 1 + row, work->start_ns, work->end_ns});
    }
}

static void check_hashes(workload_answer *answer, const event_loop *self)
{
    int64_t first_ns = INT64_MAX, last_ns = 0;
    for (const job *hash = &self->jobs[FILE_STEPS]; hash < &self->jobs[FILE_STEPS + self->hashes];
         hash++) {
        if (memcmp(hash->key, self->expected_key, KEY_BYTES) != 0)
            answer_give_verdict(answer, ANSWER_WRONG, "a hash is wrong");
        first_ns = hash->end_ns < first_ns ? hash->end_ns : first_ns;
        last_ns = hash->end_ns > last_ns ? hash->end_ns : last_ns;
    }
    answer_add_metric(answer, "first_hash_ns", (double)first_ns);
    answer_add_metric(answer, "last_hash_ns", (double)last_ns);
}

static void check(workload_run *run)
{
    const event_loop *self = run->state;
    workload_answer *answer = &run->answer;
    tally_check(answer, tally_of_numbers(FILE_STEPS + self->hashes));
    for (unsigned step = 0; step < FILE_STEPS; step++)
        if (self->jobs[step].cause)
            give_up(run, "read the temporary file", self->jobs[step].cause);
    if ((size_t)self->facts.st_size != self->bytes ||
        memcmp(self->got, self->written, self->bytes) != 0)
        answer_give_verdict(answer, ANSWER_WRONG, "the file was not read as it was written");
    check_hashes(answer, self);
    answer_add_metric(answer, "request_ns", (double)self->request_end_ns);
    answer_add_metric(answer, "file_ns", (double)self->jobs[CLOSE].end_ns);
    add_events(answer, self);
}

static void tear_down(workload_run *run)
{
    event_loop *self = run->state;
    loopback_stop(&self->network);
    if (self->stored) {
        fclose(self->stored);
        close(self->step_ended);
    }
    free(self->written);
    free(self->got);
}

const workload event_loop_workload = {
    .name = "event-loop",
    .summary = "a file read in steps beside long hashes and a request: who finishes when",
    .options = options,
    .needs = NEEDS_OUTSIDE_SUBMIT | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"rounds=100:bytes=100", NULL},
    .metrics =
        (const char *const[]){"request_ns", "file_ns", "first_hash_ns", "last_hash_ns", NULL},
    .state_size = sizeof(event_loop),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
