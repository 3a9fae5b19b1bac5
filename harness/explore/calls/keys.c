/* Thread-specific keys, of pthreads and of C11. */
#include "explore/calls/wait.h"
#include "explore/calls/world.h"
#include "explore/core/story.h"

static bool exists(unsigned key) { return key < MAX_KEYS && world.keys_used & bit(key); }

WRAP(int, pthread_key_create, unsigned *key, void (*destructor)(void *))
{
    if (world.keys_used == bits_below(MAX_KEYS))
        abandon("it has more than %d thread-specific keys", MAX_KEYS);
    *key = lowest(~world.keys_used);
    world.keys_used |= bit(*key);
    key_destructors[*key] = destructor;
    return 0;
}

WRAP(int, pthread_key_delete, unsigned key)
{
    if (!exists(key))
        return EINVAL;
    world.keys_used &= ~bit(key);
    for (unsigned id = 0; id < threads.slots_used; id++)
        threads.slots[id].key_values[key] = NULL;
    return 0;
}

WRAP(void *, pthread_getspecific, unsigned key)
{
    return exists(key) ? current->key_values[key] : NULL;
}

WRAP(int, pthread_setspecific, unsigned key, void *value)
{
    if (!exists(key))
        return EINVAL;
    current->key_values[key] = value;
    return 0;
}

EXPORT_ALIAS(__wrap_tss_create, __wrap_pthread_key_create);
EXPORT_ALIAS(__wrap_tss_delete, __wrap_pthread_key_delete);
EXPORT_ALIAS(__wrap_tss_get, __wrap_pthread_getspecific);
MODEL(int, tss_set, (unsigned key, void *value),
      as_c11_status(__wrap_pthread_setspecific(key, value)))
