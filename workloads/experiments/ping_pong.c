/* Message passing: each task reads a message, changes it and sends it on as a new task. */
#include "kit/clock.h"
#include "kit/submit.h"
#include "kit/tally.h"
#include "workload.h"

#include <stdlib.h>

enum { MESSAGES, RALLIES, BYTES, HOLD };
enum { MOST_TIMED = 256, LINE_WORDS = 16 };

static const pb_option options[] = {
    [MESSAGES] = {"messages", PB_OPTION_INTEGER, 1, 1e10, "20000", "how many in each rally"},
    [RALLIES] = {"rallies", PB_OPTION_INTEGER, 1, 1e5, "1", "how many go on at once"},
    [BYTES] = {"bytes", PB_OPTION_INTEGER, 8, 1e8, "64", "the size of a message"},
    [HOLD] = {"hold", PB_OPTION_DURATION, 0, 10e9, "0ms",
              "how long a sender blocks after it has sent"},
    {0}};

typedef struct ping_pong {
    pb_pool *pool;
    uint64_t messages, rally_count, words;
    uint64_t timed_every; /* reading the clock would cost as much as a message */
    int64_t hold_ns;
    struct rally *rallies;
    uint64_t *texts;
} ping_pong;

/* Only the task that has the message touches its rally, so the pool's own ordering is all there is.
 */
typedef struct rally {
    const ping_pong *game;
    uint64_t *text;
    uint64_t received, next_timed;
    int64_t sent_ns; /* 0 for a message that is not timed */
    size_t timed;
    int64_t delivery_ns[MOST_TIMED];
} rally;

/* A task that a pool runs inside submit hands its message back, so that the stack stays flat. */
static _Thread_local rally *being_sent;

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    demands->bytes += values[RALLIES].real * (values[BYTES].real + sizeof(rally) + 256);
    demands->quiet_ns += values[HOLD].integer;
    return NULL;
}

static void read_message(rally *play)
{
    const ping_pong *game = play->game;
    if (play->sent_ns && play->timed < MOST_TIMED)
        play->delivery_ns[play->timed++] = clock_now_ns() - play->sent_ns;
    for (uint64_t i = 0; i < game->words; i++)
        play->text[i] += i + 1;
    tally_task((uint64_t)(play - game->rallies) * game->messages + play->received++);
}

static void receive(void *arg);

/* Whether the message came straight back to this thread. */
static bool send_on(rally *play)
{
    const ping_pong *game = play->game;
    play->sent_ns = 0;
    if (play->received >= play->next_timed) {
        play->next_timed += game->timed_every;
        play->sent_ns = clock_now_ns();
    }
    rally *outer = being_sent;
    being_sent = play;
    submit_child(game->pool, receive, play);
    bool came_back = being_sent == NULL;
    being_sent = outer;
    return came_back;
}

static void receive(void *arg)
{
    rally *play = arg;
    if (being_sent == play) {
        being_sent = NULL;
        return;
    }
    const ping_pong *game = play->game;
    for (bool have_message = true; have_message;) {
        read_message(play);
        if (play->received >= game->messages)
            return;
        have_message = send_on(play);
        if (game->hold_ns)
            clock_sleep(game->hold_ns);
    }
}

static void serve_all(void *arg)
{
    const ping_pong *self = arg;
    for (uint64_t i = 0; i < self->rally_count; i++)
        submit_child(self->pool, receive, &self->rallies[i]);
}

/* Messages are padded apart, so that rallies share no cache line. */
static uint64_t text_stride(const ping_pong *self) { return self->words + LINE_WORDS; }

static void set_up(workload_run *run)
{
    ping_pong *self = run->state;
    self->messages = (uint64_t)run->options[MESSAGES].integer;
    self->rally_count = (uint64_t)run->options[RALLIES].integer;
    self->words = (uint64_t)run->options[BYTES].integer / sizeof(uint64_t);
    self->timed_every = self->messages / MOST_TIMED + 1;
    self->hold_ns = run->options[HOLD].integer;
    self->rallies = workload_allocate(run, self->rally_count, sizeof(rally));
    self->texts = workload_allocate(run, self->rally_count * text_stride(self), sizeof(uint64_t));
    if (self->rallies && self->texts && workload_start_pool(run, (pb_config){0}))
        self->pool = run->pool;
}

static void prepare(workload_run *run)
{
    ping_pong *self = run->state;
    for (uint64_t i = 0; i < self->rally_count; i++) {
        rally *play = &self->rallies[i];
        *play = (rally){.game = self, .text = self->texts + i * text_stride(self), .next_timed = 1};
        for (uint64_t word = 0; word < self->words; word++)
            play->text[word] = 0;
    }
}

static void iterate(workload_run *run)
{
    pb_enter(run->pool, serve_all, run->state);
    pb_wait_idle(run->pool);
}

static void check(workload_run *run)
{
    const ping_pong *self = run->state;
    tally_check(&run->answer, tally_of_numbers(self->rally_count * self->messages));
    histogram *delivery = answer_histogram_named(&run->answer, "delivery_ns");
    for (const rally *play = self->rallies; play < self->rallies + self->rally_count; play++) {
        for (uint64_t i = 0; i < self->words; i++)
            if (play->text[i] != self->messages * (i + 1))
                answer_give_verdict(&run->answer, ANSWER_WRONG, "a message arrived changed");
        for (size_t i = 0; delivery && i < play->timed; i++)
            histogram_record(delivery, (uint64_t)play->delivery_ns[i]);
    }
}

static void tear_down(workload_run *run)
{
    ping_pong *self = run->state;
    free(self->rallies);
    free(self->texts);
}

const workload ping_pong_workload = {
    .name = "ping-pong",
    .summary = "each task sends a message on to the next: the time that delivery takes",
    .options = options,
    .needs = NEEDS_SUBMIT | NEEDS_NESTED_SUBMIT | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"messages=100:rallies=3", "messages=3:hold=200us", NULL},
    .histograms = (const char *const[]){"delivery_ns", NULL},
    .state_size = sizeof(ping_pong),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
