#include "kit/tally.h"

#include "kit/answer.h"

#include <inttypes.h>

/* A line is never handed on, since that would order its two owners. So a thread earns one only
 * after several tasks, and until then, or if none is left, it adds atomically to the shared line.
 */
enum { OWN_LINES = 16384, TASKS_TO_EARN_A_LINE = 8 };
enum { NUMBERS_BETWEEN_SIGNS = 1 << 20 };

static tally_line shared_line, own_lines[OWN_LINES];
static atomic_uint lines_claimed;
static _Thread_local unsigned tasks_without_line;
static _Atomic(uint64_t) signs_of_life;
static tally taken;

_Thread_local tally_line *tally_own_line;

void tally_add_without_line(tally part)
{
    atomic_fetch_add_explicit(&shared_line.count, part.count, memory_order_relaxed);
    atomic_fetch_add_explicit(&shared_line.sum, part.sum, memory_order_relaxed);
    if (++tasks_without_line != TASKS_TO_EARN_A_LINE)
        return;
    unsigned index = atomic_fetch_add_explicit(&lines_claimed, 1, memory_order_relaxed);
    if (index < OWN_LINES)
        tally_own_line = &own_lines[index];
}

static void add_line(tally *total, tally_line *line)
{
    total->count += atomic_load_explicit(&line->count, memory_order_relaxed);
    total->sum += atomic_load_explicit(&line->sum, memory_order_relaxed);
}

static tally sum_lines(void)
{
    tally total = {0};
    add_line(&total, &shared_line);
    unsigned claimed = atomic_load_explicit(&lines_claimed, memory_order_relaxed);
    for (unsigned i = 0; i < claimed && i < OWN_LINES; i++)
        add_line(&total, &own_lines[i]);
    return total;
}

uint64_t tally_count(void) { return sum_lines().count; }

void tally_show_life(void) { atomic_fetch_add_explicit(&signs_of_life, 1, memory_order_relaxed); }

uint64_t tally_progress(void)
{
    return tally_count() + atomic_load_explicit(&signs_of_life, memory_order_relaxed);
}

tally tally_take(void)
{
    tally before = taken;
    taken = sum_lines();
    return (tally){taken.count - before.count, taken.sum - before.sum};
}

tally tally_of_numbers(uint64_t count)
{
    tally total = {.count = count};
    for (uint64_t number = 0; number < count; number++) {
        total.sum += tally_hash(number);
        if (number % NUMBERS_BETWEEN_SIGNS == 0)
            tally_show_life();
    }
    return total;
}

void tally_check(workload_answer *answer, tally expected)
{
    tally found = tally_take();
    answer->tasks = answer->result = found.count;
    if (found.count != expected.count)
        answer_give_verdict(answer, ANSWER_WRONG,
                            "%" PRIu64 " tasks had run when the pool was idle, not %" PRIu64,
                            found.count, expected.count);
    else if (found.sum != expected.sum)
        answer_give_verdict(answer, ANSWER_WRONG,
                            "the right number of tasks ran, but some twice and others never");
}
