/* ISO C threads. A task is handed straight to an idle worker, or else waits in a growing array. */
#include <errno.h>
#include <poolbench/backend.h>
#include <stdlib.h>
#include <threads.h>

typedef struct {
    pb_task_fn function;
    void *argument;
} call;

typedef struct hand {
    struct team *team;
    struct hand *next_idle;
    call given; /* no function: nothing yet */
    cnd_t nudge;
    thrd_t id;
} hand;

typedef struct team {
    mtx_t mutex;
    cnd_t settled;
    call *calls;
    size_t start, length, capacity;
    size_t in_progress; /* accepted and not finished */
    hand *idle;
    bool disbanding;
    size_t hand_count;
    hand hands[];
} team;

static bool append(team *self, call c)
{
    if (self->length == self->capacity) {
        size_t capacity = self->capacity > 0 ? self->capacity * 2 : 2;
        call *calls = malloc(capacity * sizeof(call));
        if (calls == NULL) {
            return false;
        }
        for (size_t i = 0; i < self->length; ++i) {
            calls[i] = self->calls[(self->start + i) % self->capacity];
        }
        free(self->calls);
        self->calls = calls;
        self->capacity = capacity;
        self->start = 0;
    }
    self->calls[(self->start + self->length++) % self->capacity] = c;
    return true;
}

static call obtain(team *self, hand *me)
{
    if (self->length > 0) {
        call c = self->calls[self->start];
        self->start = (self->start + 1) % self->capacity;
        --self->length;
        return c;
    }
    me->given.function = NULL;
    me->next_idle = self->idle;
    self->idle = me;
    while (me->given.function == NULL && !self->disbanding) {
        cnd_wait(&me->nudge, &self->mutex);
    }
    return me->given;
}

static int hand_main(void *argument)
{
    hand *me = argument;
    team *self = me->team;
    mtx_lock(&self->mutex);
    for (call c = obtain(self, me); c.function != NULL; c = obtain(self, me)) {
        mtx_unlock(&self->mutex);
        c.function(c.argument);
        mtx_lock(&self->mutex);
        if (--self->in_progress == 0) {
            cnd_broadcast(&self->settled);
        }
    }
    mtx_unlock(&self->mutex);
    return 0;
}

static pb_status team_assign(void *pool, pb_task_fn function, void *argument)
{
    team *self = pool;
    call c = {function, argument};
    pb_status status = PB_OK;
    mtx_lock(&self->mutex);
    hand *chosen = self->idle;
    if (chosen != NULL) {
        self->idle = chosen->next_idle;
        chosen->given = c;
        cnd_signal(&chosen->nudge);
    } else if (!append(self, c)) {
        status = PB_NO_MEMORY;
    }
    if (status == PB_OK) {
        ++self->in_progress;
    }
    mtx_unlock(&self->mutex);
    return status;
}

static void team_await(void *pool)
{
    team *self = pool;
    mtx_lock(&self->mutex);
    while (self->in_progress > 0) {
        cnd_wait(&self->settled, &self->mutex);
    }
    mtx_unlock(&self->mutex);
}

static void team_disband(void *pool)
{
    team *self = pool;
    team_await(self);
    mtx_lock(&self->mutex);
    self->disbanding = true;
    mtx_unlock(&self->mutex);
    for (size_t i = 0; i < self->hand_count; ++i) {
        cnd_signal(&self->hands[i].nudge);
        thrd_join(self->hands[i].id, NULL);
    }
    for (size_t i = 0; i < self->hand_count; ++i) {
        cnd_destroy(&self->hands[i].nudge);
    }
    cnd_destroy(&self->settled);
    mtx_destroy(&self->mutex);
    free(self->calls);
    free(self);
}

static void *team_form(const pb_config *config)
{
    team *self = calloc(1, sizeof(team) + config->workers * sizeof(hand));
    if (self == NULL) {
        return NULL;
    }
    mtx_init(&self->mutex, mtx_plain);
    cnd_init(&self->settled);
    for (; self->hand_count < config->workers; ++self->hand_count) {
        hand *recruit = &self->hands[self->hand_count];
        recruit->team = self;
        cnd_init(&recruit->nudge);
        if (thrd_create(&recruit->id, hand_main, recruit) != thrd_success) {
            cnd_destroy(&recruit->nudge);
            team_disband(self);
            errno = EAGAIN;
            return NULL;
        }
    }
    return self;
}

PB_BACKEND(.name = "c11-threads", .create = team_form, .submit = team_assign,
           .wait_idle = team_await, .destroy = team_disband);
