#include "queues/lane.h"

#include <sys/mman.h>

/* A lane's first chunk is small and from malloc, so that a pool with few tasks stays cheap. The
 * others are mapped, because malloc would not give a drained backlog back to the system. */
enum { FIRST_CHUNK_FRACTION = 16, MOST_SPARES = 64 };

struct pb__chunk {
    pb__chunk *next;
    uint32_t capacity;
    bool mapped;
    pb__task tasks[];
};

void pb__chunk_store_init(pb__chunk_store *store, size_t tasks_per_chunk)
{
    *store = (pb__chunk_store){.chunk_size = tasks_per_chunk * sizeof(pb__task)};
    pthread_mutex_init(&store->lock, NULL);
}

static void free_chunk(pb__chunk_store *store, pb__chunk *chunk)
{
    if (chunk->mapped)
        munmap(chunk, store->chunk_size);
    else
        free(chunk);
}

static void free_chunks(pb__chunk_store *store, pb__chunk *chunk)
{
    for (pb__chunk *next; chunk; chunk = next) {
        next = chunk->next;
        free_chunk(store, chunk);
    }
}

void pb__chunk_store_destroy(pb__chunk_store *store)
{
    free_chunks(store, store->spares);
    pthread_mutex_destroy(&store->lock);
}

static pb__chunk *format_chunk(pb__chunk *chunk, size_t size, bool mapped)
{
    if (chunk)
        *chunk = (pb__chunk){NULL, (uint32_t)((size - sizeof *chunk) / sizeof(pb__task)), mapped};
    return chunk;
}

static pb__chunk *new_first_chunk(pb__chunk_store *store)
{
    size_t size = sizeof(pb__chunk) + sizeof(pb__task) + store->chunk_size / FIRST_CHUNK_FRACTION;
    return format_chunk(malloc(size), size, false);
}

static pb__chunk *new_chunk(pb__chunk_store *store)
{
    pb__lock_soon(&store->lock);
    pb__chunk *chunk = store->spares;
    if (chunk) {
        store->spares = chunk->next;
        store->spare_count--;
    }
    pthread_mutex_unlock(&store->lock);
    if (!chunk)
        chunk = mmap(NULL, store->chunk_size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return chunk == MAP_FAILED ? NULL : format_chunk(chunk, store->chunk_size, true);
}

static void retire_chunk(pb__chunk_store *store, pb__chunk *chunk)
{
    pb__lock_soon(&store->lock);
    bool kept = chunk->mapped && store->spare_count < MOST_SPARES;
    if (kept) {
        chunk->next = store->spares;
        store->spares = chunk;
        store->spare_count++;
    }
    pthread_mutex_unlock(&store->lock);
    if (!kept)
        free_chunk(store, chunk);
}

void pb__lane_init(pb__lane *lane, pb__chunk_store *store)
{
    *lane = (pb__lane){.store = store};
    pthread_mutex_init(&lane->lock, NULL);
}

void pb__lane_destroy(pb__lane *lane)
{
    free_chunks(lane->store, lane->first);
    pthread_mutex_destroy(&lane->lock);
}

bool pb__lane_push(pb__lane *lane, pb__task task)
{
    if (lane->cursor == lane->end) {
        pb__chunk *chunk = lane->last ? new_chunk(lane->store) : new_first_chunk(lane->store);
        if (!chunk)
            return false;
        /* No consumer follows this link before it has seen a task beyond it. */
        *(lane->last ? &lane->last->next : &lane->first) = chunk;
        lane->last = chunk;
        lane->cursor = chunk->tasks;
        lane->end = chunk->tasks + chunk->capacity;
    }
    return pb__lane_try_push(lane, task);
}

size_t pb__lane_take(pb__lane *lane, pb__task *tasks, size_t most, size_t shares)
{
    if (pb__lane_length(lane) == 0)
        return 0;
    pb__chunk *drained = NULL;
    pb__lock_soon(&lane->lock);
    size_t count = pb__min((pb__lane_length(lane) + shares - 1) / shares, most);
    if (count > 0) {
        if (lane->taken_from_first == lane->first->capacity) {
            drained = lane->first;
            lane->first = drained->next;
            lane->taken_from_first = 0;
        }
        count = pb__min(count, lane->first->capacity - lane->taken_from_first);
        const pb__task *oldest = &lane->first->tasks[lane->taken_from_first];
        for (size_t i = 0; i < count; i++)
            tasks[count - 1 - i] = oldest[i];
        lane->taken_from_first += count;
        size_t head = atomic_load_explicit(&lane->head, memory_order_relaxed);
        /* Release pairs with the acquire in pb__lane_length. */
        atomic_store_explicit(&lane->head, head + count, memory_order_release);
    }
    pthread_mutex_unlock(&lane->lock);
    if (drained)
        retire_chunk(lane->store, drained);
    return count;
}
