#include "explore/memory/model.h"

#include "explore/core/choice.h"

#include "explore/core/spin.h"
#include "explore/core/story.h"
#include "explore/memory/shadow.h"
#include "explore/memory/witness.h"

#include <string.h>

/* Stores become visible in the end: one that has been replaced is read at most this often. */
#define MAX_STALE_READS 8

static struct {
    bool stale_loads;
    tick seq_cst_time;
    vector_clock fenced; /* all that any seq_cst fence so far has seen */
} model;

void model_reset(bool stale_loads)
{
    model.stale_loads = stale_loads;
    model.seq_cst_time = 0;
    memset(model.fenced.chunks, 0, model.fenced.width * sizeof(clock_chunk));
    model.fenced.width = 1;
}

const char *order_name(memory_order order)
{
    static const char *const names[] = {"relaxed", "consume", "acquire",
                                        "release", "acq_rel", "seq_cst"};
    return names[order];
}

/* Compilers treat consume as acquire. */
static bool acquires(memory_order order)
{
    return order != memory_order_relaxed && order != memory_order_release;
}

static bool releases(memory_order order) { return order >= memory_order_release; }

static bool is_known_to(const store *written, const vector_clock *clock)
{
    for (bit_set rest = written->seen_by; rest;) {
        unsigned id = take_lowest(&rest);
        if (written->seen_at[id] <= clock->of[id].seen)
            return true;
    }
    return written->seq_cst_time && written->seq_cst_time <= clock->fence.seen;
}

static bool hides_older_stores(const store *written, memory_order order)
{
    if (written->seen_by & bit(current->id) || is_known_to(written, &current->clock))
        return true;
    return order == memory_order_seq_cst &&
           (written->seq_cst_time || is_known_to(written, &model.fenced));
}

/* The ages of the stores that a load may read. */
static bit_set readable_ages(const location *place, memory_order order)
{
    unsigned count = 1;
    if (model.stale_loads && !place->mixed && spin.steps_left == 0)
        while (count < place->length &&
               !hides_older_stores(location_store(place, count - 1), order) &&
               location_store(place, count)->stale_reads < MAX_STALE_READS)
            count++;
    return bits_below(count);
}

static void mark_seen(store *written, memory_order order)
{
    thread *self = current;
    if (!(written->seen_by & bit(self->id))) {
        written->seen_by |= bit(self->id);
        written->seen_at[self->id] = thread_now(self);
    }
    if (order == memory_order_seq_cst && !written->seq_cst_time)
        written->seq_cst_time = ++model.seq_cst_time;
}

static void read_from(store *written, memory_order order)
{
    bool is_news = !(written->seen_by & bit(current->id));
    if (is_news && written->site)
        spin_saw_news();
    if (acquires(order))
        acquire_from(&written->released);
    else
        clock_join(&current->for_acquire_fence, &written->released);
    mark_seen(written, order);
}

static void check_access(const atomic_access *access, unsigned kind)
{
    kind |= ACCESS_ATOMIC | (access->is_volatile ? ACCESS_VOLATILE : 0);
    shadow_access(access->address, access->size, kind, current->site);
}

static atomic_value load_aged(const atomic_access *access, location *place, unsigned age)
{
    store *written = location_store(place, age);
    read_from(written, access->order);
    check_access(access, ACCESS_READ);
    if (age > 0) {
        written->stale_reads++;
        if (UNLIKELY(story.recording))
            witness_stale_load(access, written, location_store(place, 0));
        return written->value;
    }
    atomic_value value = memory_read(access->address, access->size);
    TELL(STORY_DETAIL, "loads %s", witness_value(access, value));
    return value;
}

atomic_value model_load_latest(const atomic_access *access)
{
    if (!threads.alone)
        return load_aged(access, location_at(access->address, access->size), 0);
    check_access(access, ACCESS_READ);
    return memory_read(access->address, access->size);
}

atomic_value model_load(const atomic_access *access)
{
    if (threads.alone)
        return model_load_latest(access);
    location *place = location_at(access->address, access->size);
    return load_aged(access, place, choose(CHOICE_STALE, readable_ages(place, access->order), 0));
}

/* A release sequence runs on through updates, and through later stores of the thread at its head.
 */
static store *append_store(const atomic_access *access, location *place, bool is_update)
{
    thread *self = current;
    check_access(access, ACCESS_WRITE);
    const store *previous = location_store(place, 0);
    store *added = location_append(place);
    added->site = self->site;
    added->writer = self->id;
    mark_seen(added, access->order);
    clock_copy(&added->released, releases(access->order) ? &self->clock : &self->at_release_fence);
    added->heads = is_update ? previous->heads : previous->heads & bit(self->id);
    if (is_update || added->heads || place->mixed)
        clock_join(&added->released, &previous->released);
    if (releases(access->order)) {
        added->heads |= bit(self->id);
        thread_tick(self);
    }
    return added;
}

store *model_begin_store(const atomic_access *access)
{
    if (!threads.alone)
        return append_store(access, location_at(access->address, access->size), false);
    check_access(access, ACCESS_WRITE);
    return NULL;
}

static void finish_store(const atomic_access *access, store *added, atomic_value value)
{
    memory_write(access->address, access->size, value);
    if (added)
        added->value = memory_read(access->address, access->size);
}

void model_store(const atomic_access *access, atomic_value value)
{
    finish_store(access, model_begin_store(access), value);
    TELL(STORY_DETAIL, "stores %s", witness_value(access, value));
}

static atomic_value apply(update_kind kind, atomic_value old, atomic_value operand)
{
    switch (kind) {
    case UPDATE_ADD:
        return old + operand;
    case UPDATE_SUB:
        return old - operand;
    case UPDATE_AND:
        return old & operand;
    case UPDATE_OR:
        return old | operand;
    case UPDATE_XOR:
        return old ^ operand;
    case UPDATE_NAND:
        return ~(old & operand);
    default:
        return operand;
    }
}

atomic_value model_update(const atomic_access *access, update_kind kind, atomic_value operand)
{
    atomic_value old = memory_read(access->address, access->size);
    store *added = NULL;
    if (threads.alone) {
        check_access(access, ACCESS_WRITE);
    } else {
        location *place = location_at(access->address, access->size);
        read_from(location_store(place, 0), access->order);
        added = append_store(access, place, true);
    }
    finish_store(access, added, apply(kind, old, operand));
    TELL(STORY_DETAIL, "changes %s to %s", witness_value(access, old),
         witness_value(access, apply(kind, old, operand)));
    return old;
}

/* One that fails is only a load, so it may fail on a stale value. */
bool model_compare_exchange(const atomic_access *access, memory_order on_failure, bool weak,
                            atomic_value *expected, atomic_value desired)
{
    atomic_access failure = *access;
    failure.order = on_failure;
    if (!threads.alone) {
        location *place = location_at(access->address, access->size);
        bit_set ages = readable_ages(place, on_failure);
        for (unsigned age = 1; ages >> age; age++)
            if (location_store(place, age)->value == *expected)
                ages &= ~bit(age);
        unsigned age = choose(CHOICE_STALE, ages, 0);
        if (age > 0) {
            *expected = load_aged(&failure, place, age);
            return false;
        }
    }
    if (memory_read(access->address, access->size) == *expected) {
        if (!weak || spin.steps_left > 0 || !choose_surprise()) {
            model_update(access, UPDATE_EXCHANGE, desired);
            return true;
        }
        TELL(STORY_TURN, "fails a weak compare-exchange spuriously");
    }
    *expected = model_load_latest(&failure);
    return false;
}

static void fence_in(thread *fenced, memory_order order)
{
    if (acquires(order))
        clock_join(&fenced->clock, &fenced->for_acquire_fence);
    if (order == memory_order_seq_cst) {
        clock_join_seen(&model.fenced, &fenced->clock);
        model.fenced.fence.seen = ++model.seq_cst_time;
        clock_join(&fenced->clock, &model.fenced);
    }
    if (releases(order)) {
        clock_copy(&fenced->at_release_fence, &fenced->clock);
        thread_tick(fenced);
    }
}

void model_fence(memory_order order) { fence_in(current, order); }

void model_fence_all_threads(void)
{
    bit_set others = bits_below(threads.slots_used) & ~bit(current->id); /* the ended too */
    model_fence(memory_order_seq_cst);
    for (bit_set rest = others; rest;) {
        thread *other = &threads.slots[take_lowest(&rest)];
        clock_join(&other->clock, &current->at_release_fence);
        fence_in(other, memory_order_seq_cst);
        acquire_from(&other->at_release_fence);
    }
    model_fence(memory_order_seq_cst);
}

void model_plain_access(location **list, uintptr_t address, size_t size, bool writes)
{
    if (writes) {
        locations_overwrite(list, address, size);
    } else if (plain_reads_may_be_atomic) {
        for (const location *place = *list; place; place = place->next)
            if (place->address == address && place->size == size)
                read_from(location_store(place, 0), memory_order_seq_cst);
    }
}
