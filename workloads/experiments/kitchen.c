/* A busload of customers at a burger restaurant. An order is taken, carried into the kitchen,
 * grilled and carried out. Staff wait for each other only at the one door and at the grill. */
#include "kit/clock.h"
#include "kit/semaphores.h"
#include "kit/submit.h"
#include "kit/tally.h"
#include "workload.h"

#include <stdlib.h>

enum { CUSTOMERS, STAFF, TAKERS, RUNNERS, GRILL, TALK, DOOR, COOK };
enum { STAFF_WHOLE, STAFF_STAGED };
enum { TAKE_ORDER, CARRY_IN, COOK_BURGER, CARRY_OUT, STEPS };

static const pb_option options[] = {
    [CUSTOMERS] = {"customers", PB_OPTION_INTEGER, 1, 1e6, "30", "how many arrive, all at once"},
    [STAFF] = {"staff", PB_OPTION_CHOICE, 0, 0, "whole",
               "a task does a whole order, or each step has a pool and the workers are the cooks",
               "whole|staged"},
    [TAKERS] = {"takers", PB_OPTION_INTEGER, 1, 1024, "3", "order takers, when staged"},
    [RUNNERS] = {"runners", PB_OPTION_INTEGER, 1, 1024, "1", "runners each way, when staged"},
    [GRILL] = {"grill", PB_OPTION_INTEGER, 1, 1e6, "15", "places on the grill"},
    [TALK] = {"talk", PB_OPTION_DURATION, 0, 10e9, "1ms", "the time to take an order"},
    [DOOR] = {"door", PB_OPTION_DURATION, 0, 10e9, "50us", "the time to pass the door"},
    [COOK] = {"cook", PB_OPTION_DURATION, 0, 10e9, "10ms", "the time to grill a burger"},
    {0}};

typedef struct order {
    struct kitchen *place;
    unsigned steps_done;
    int64_t served_ns;
} order;

typedef struct kitchen {
    const pb_value *options;
    pb_pool *pools[STEPS]; /* only the first, unless staged */
    unsigned pool_count;
    sem_t door, grill;
    order *orders;
    size_t customers;
    int64_t opened_ns;
} kitchen;

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    if (values[STAFF].integer == STAFF_STAGED)
        demands->needs |= NEEDS_MANY_POOLS | NEEDS_MANY_PRODUCERS;
    demands->quiet_ns += values[TALK].integer + values[COOK].integer +
                         2 * values[CUSTOMERS].integer * values[DOOR].integer;
    return NULL;
}

static void occupy(sem_t *room, int64_t duration_ns)
{
    semaphore_take(room);
    clock_sleep(duration_ns);
    sem_post(room);
}

static void do_step(order *ticket, unsigned step)
{
    kitchen *place = ticket->place;
    if (step == TAKE_ORDER)
        clock_sleep(place->options[TALK].integer);
    else if (step == COOK_BURGER)
        occupy(&place->grill, place->options[COOK].integer);
    else
        occupy(&place->door, place->options[DOOR].integer);
    if (step == CARRY_OUT)
        ticket->served_ns = clock_now_ns();
    tally_task((uint64_t)(ticket - place->orders) * STEPS + step);
}

static void do_whole_order(void *arg)
{
    for (unsigned step = 0; step < STEPS; step++)
        do_step(arg, step);
}

/* Orders only move forward, so waiting for room in the next pool cannot deadlock. */
static void do_next_step(void *arg)
{
    order *ticket = arg;
    unsigned step = ticket->steps_done++;
    do_step(ticket, step);
    if (step + 1 < STEPS)
        submit_outside(ticket->place->pools[step + 1], do_next_step, ticket);
}

static void set_up(workload_run *run)
{
    kitchen *self = run->state;
    const pb_value *values = self->options = run->options;
    sem_init(&self->door, 0, 1);
    sem_init(&self->grill, 0, (unsigned)values[GRILL].integer);
    self->customers = (size_t)values[CUSTOMERS].integer;
    self->orders = workload_allocate(run, self->customers, sizeof(order));

    bool staged = values[STAFF].integer == STAFF_STAGED;
    unsigned runners = (unsigned)values[RUNNERS].integer;
    const unsigned staff[STEPS] = {[TAKE_ORDER] = staged ? (unsigned)values[TAKERS].integer : 0,
                                   [CARRY_IN] = runners,
                                   [CARRY_OUT] = runners};
    self->pool_count = staged ? STEPS : 1;
    for (unsigned i = 0; i < self->pool_count && run->answer.verdict == ANSWER_RIGHT; i++)
        self->pools[i] = workload_new_pool(run, (pb_config){.workers = staff[i]});
}

static void prepare(workload_run *run)
{
    kitchen *self = run->state;
    for (size_t i = 0; i < self->customers; i++)
        self->orders[i] = (order){.place = self};
}

static void iterate(workload_run *run)
{
    kitchen *self = run->state;
    self->opened_ns = clock_now_ns();
    for (size_t i = 0; i < self->customers; i++)
        submit_outside(self->pools[0], self->pool_count == 1 ? do_whole_order : do_next_step,
                       &self->orders[i]);
    for (unsigned i = 0; i < self->pool_count; i++)
        pb_wait_idle(self->pools[i]);
}

static void check(workload_run *run)
{
    const kitchen *self = run->state;
    workload_answer *answer = &run->answer;
    tally_check(answer, tally_of_numbers(self->customers * STEPS));
    if (answer->verdict != ANSWER_RIGHT)
        return;
    answer->tasks = answer->result = self->customers;

    histogram *waiting = answer_histogram_named(answer, "waiting_ns");
    for (size_t i = 0; waiting && i < self->customers; i++)
        histogram_record(waiting, (uint64_t)(self->orders[i].served_ns - self->opened_ns));

    unsigned threads = 0;
    for (unsigned i = 0; i < self->pool_count; i++) {
        pb_counters counters;
        pb_pool_counters(self->pools[i], &counters);
        threads += counters.peak_threads;
    }
    if (threads > 0)
        answer_add_metric(answer, "peak_threads", threads);
}

static void tear_down(workload_run *run)
{
    kitchen *self = run->state;
    for (unsigned i = 0; i < self->pool_count; i++)
        pb_pool_destroy(self->pools[i]);
    sem_destroy(&self->door);
    sem_destroy(&self->grill);
    free(self->orders);
}

const workload kitchen_workload = {
    .name = "kitchen",
    .summary = "orders pass a door and a grill, as whole tasks or through staged pools",
    .options = options,
    .needs = NEEDS_OUTSIDE_SUBMIT | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"customers=6:grill=2:talk=10us:cook=100us",
                                   "customers=6:grill=2:talk=10us:cook=100us:staff=staged", NULL},
    .metrics = (const char *const[]){"peak_threads", NULL},
    .histograms = (const char *const[]){"waiting_ns", NULL},
    .state_size = sizeof(kitchen),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
