/* Whatever token_read accepts, token_write gives back. */
#include "explore/search/token.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static script read;
    static char again[MAX_TOKEN_SIZE];
    char *text = strndup((const char *)data, size);
    if (token_read(text, &read)) {
        token_write(&read, again);
        if (strcmp(text, again) != 0)
            abort();
    }
    recipe made_from;
    if (recipe_read(text, &made_from) && text[0] != 'r')
        abort();
    free(text);
    return 0;
}
