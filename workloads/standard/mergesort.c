/* Merge sort in which both the sorting and the merging fork: coarse joins that move memory. */
#include "kit/fork.h"
#include "kit/tally.h"

#include <stdlib.h>
#include <string.h>

enum { N, CUTOFF };

static const pb_option options[] = {
    [N] = {"n", PB_OPTION_INTEGER, 1, 4e9, "200000", "how many 32-bit keys"},
    [CUTOFF] = {"cutoff", PB_OPTION_INTEGER, 1, 1e7, "2048",
                "the most keys that a task sorts or merges without forking"},
    {0},
};

typedef uint32_t key;

typedef struct mergesort {
    key *keys, *spare;
    size_t count;
    tally expected;
    uint64_t sum_of_hashes;
} mergesort;

/* Sorts `count` keys into `to`. `from` holds the same keys, and is spoilt. */
typedef struct sort {
    key *from, *to;
    size_t count;
    uint64_t number; /* the root is 1, and the halves of n are 2n and 2n + 1 */
} sort;

/* Writes places `begin` to `end` of the merge of a sort's two halves. */
typedef struct merge {
    const sort *halves;
    size_t begin, end;
} merge;

static size_t cutoff;

static void merge_runs(const key *left, const key *left_end, const key *right, const key *right_end,
                       key *to)
{
    while (left < left_end && right < right_end) {
        bool take_right = *right < *left;
        *to++ = take_right ? *right : *left;
        right += take_right;
        left += !take_right;
    }
    while (left < left_end)
        *to++ = *left++;
    while (right < right_end)
        *to++ = *right++;
}

static void sort_serially(key *from, key *to, size_t count)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_serially(to, from, half);
    sort_serially(to + half, from + half, count - half);
    merge_runs(from, from + half, from + half, from + count, to);
}

/* How many of the first `places` keys of the merge come from the left half. */
static size_t taken_from_left(const sort *halves, size_t places)
{
    size_t half = halves->count / 2, right_count = halves->count - half;
    size_t low = places > right_count ? places - right_count : 0;
    size_t high = places < half ? places : half;
    while (low < high) {
        size_t guess = low + (high - low) / 2;
        if (halves->from[guess] <= halves->from[half + places - guess - 1])
            low = guess + 1;
        else
            high = guess;
    }
    return low;
}

static uint64_t task_number(uint64_t sort_number, size_t begin)
{
    return sort_number << 32 ^ begin;
}

static void merge_part(void *arg)
{
    const merge *self = arg;
    const sort *halves = self->halves;
    if (self->end - self->begin > cutoff) {
        size_t middle = self->begin + (self->end - self->begin) / 2;
        pb_join(fork_pool, merge_part, &(merge){halves, self->begin, middle}, merge_part,
                &(merge){halves, middle, self->end});
        return;
    }
    size_t first = taken_from_left(halves, self->begin), last = taken_from_left(halves, self->end);
    const key *right = halves->from + halves->count / 2;
    /* Halves that a faulty pool left unsorted could send the merge out of bounds. */
    if (first <= last && last - first <= self->end - self->begin)
        merge_runs(halves->from + first, halves->from + last, right + (self->begin - first),
                   right + (self->end - last), halves->to + self->begin);
    tally_task(task_number(halves->number, self->begin));
}

static void sort_part(void *arg)
{
    const sort *self = arg;
    if (self->count <= cutoff) {
        sort_serially(self->from, self->to, self->count);
        tally_task(task_number(self->number, 0));
        return;
    }
    size_t half = self->count / 2;
    pb_join(fork_pool, sort_part, &(sort){self->to, self->from, half, 2 * self->number}, sort_part,
            &(sort){self->to + half, self->from + half, self->count - half, 2 * self->number + 1});
    merge_part(&(merge){self, 0, self->count});
}

/* The forks depend only on the sizes, so the tasks can be tallied without sorting. A leaf's sort
 * has the number that a merge of its size would. */
static void tally_merge_tasks(uint64_t sort_number, size_t begin, size_t count)
{
    if (count <= cutoff) {
        tally_task(task_number(sort_number, begin));
        return;
    }
    tally_merge_tasks(sort_number, begin, count / 2);
    tally_merge_tasks(sort_number, begin + count / 2, count - count / 2);
}

static void tally_sort_tasks(uint64_t number, size_t count)
{
    tally_merge_tasks(number, 0, count);
    if (count > cutoff) {
        tally_sort_tasks(2 * number, count / 2);
        tally_sort_tasks(2 * number + 1, count - count / 2);
    }
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    demands->bytes = 2 * values[N].real * sizeof(key);
    demands->quiet_ns = 10 * values[N].integer + 500 * values[CUTOFF].integer;
    return NULL;
}

static void set_up(workload_run *run)
{
    mergesort *state = run->state;
    state->count = (size_t)run->options[N].integer;
    cutoff = (size_t)run->options[CUTOFF].integer;
    tally_sort_tasks(1, state->count);
    state->expected = tally_take();
    state->keys = workload_allocate(run, state->count, sizeof(key));
    state->spare = workload_allocate(run, state->count, sizeof(key));
    if (state->keys && state->spare)
        fork_start_pool(run, 0);
}

static void prepare(workload_run *run)
{
    mergesort *state = run->state;
    state->sum_of_hashes = 0;
    for (size_t i = 0; i < state->count; i++) {
        state->keys[i] = (key)(tally_hash(tally_hash(i)) >> 32);
        state->sum_of_hashes += tally_hash(state->keys[i]);
    }
    memcpy(state->spare, state->keys, state->count * sizeof(key));
}

static void iterate(workload_run *run)
{
    const mergesort *state = run->state;
    pb_enter(run->pool, sort_part, &(sort){state->spare, state->keys, state->count, 1});
}

static void check(workload_run *run)
{
    const mergesort *state = run->state;
    tally_check(&run->answer, state->expected);
    uint64_t in_order = 0, sum_of_hashes = 0;
    for (size_t i = 0; i < state->count; i++) {
        in_order += i == 0 || state->keys[i - 1] <= state->keys[i];
        sum_of_hashes += tally_hash(state->keys[i]);
    }
    if (sum_of_hashes != state->sum_of_hashes)
        answer_give_verdict(&run->answer, ANSWER_WRONG, "the sorted keys are not the keys given");
    answer_expect_result(&run->answer, in_order, state->count);
}

static void tear_down(workload_run *run)
{
    mergesort *state = run->state;
    free(state->keys);
    free(state->spare);
}

const workload mergesort_workload = {
    .name = "mergesort",
    .summary = "merge sort with parallel merges: coarse joins that move memory",
    .options = options,
    .needs = NEEDS_JOIN | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"n=3001:cutoff=64", NULL},
    .state_size = sizeof(mergesort),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
