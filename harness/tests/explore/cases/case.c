#include "case.h"

static void *call(void *function)
{
    (*(void (**)(void))function)();
    return NULL;
}

void race(void (*first)(void), void (*second)(void))
{
    pthread_t one, other;
    pthread_create(&one, NULL, call, &first);
    pthread_create(&other, NULL, call, &second);
    pthread_join(one, NULL);
    pthread_join(other, NULL);
}
