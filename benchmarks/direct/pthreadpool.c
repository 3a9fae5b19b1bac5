#include "direct.h"

#include "peer.h"

#include <pthreadpool.h>

static pthreadpool_t pool;

void direct_start(unsigned workers, bool joins)
{
    (void)joins;
    pool = pthreadpool_create(workers);
}

static void run_tile(void *first_number, size_t begin, size_t size)
{
    direct_items((uintptr_t)first_number, begin, begin + size);
}

void direct_loops(size_t items, size_t repeats)
{
    size_t tile = peer_piece_size(items, 0, pthreadpool_get_threads_count(pool));
    for (size_t repeat = 0; repeat < repeats; repeat++)
        pthreadpool_parallelize_1d_tile_1d(pool, run_tile, (void *)(repeat * items), items, tile,
                                           0);
}
