/* Checks a descriptor, and works out what it promises. */
#include "core/pool.h"
#include "core/status.h"

pb_status pb_backend_load(const pb_backend *foreign, pb_backend *backend)
{
    if (foreign->abi_version != PB_ABI_VERSION)
        return pb__fail(PB_INVALID,
                        "the pool was built for ABI version %u, and this poolbench has version %d; "
                        "rebuild it against these headers",
                        foreign->abi_version, PB_ABI_VERSION);
    pb_backend copy = {0};
    memcpy(&copy, foreign, pb__min(foreign->size, sizeof copy));
    const char *missing = !copy.name || !*copy.name            ? ".name"
                          : !copy.create                       ? ".create"
                          : !copy.destroy                      ? ".destroy"
                          : !copy.submit && !copy.parallel_for ? ".submit"
                                                               : NULL;
    if (missing)
        return pb__fail(PB_INVALID, "the pool's descriptor has no %s", missing);
    copy.size = sizeof copy;
    *backend = copy;
    return PB_OK;
}

pb_status pb__resolve(const pb_backend *backend, const char *options, pb_config *config,
                      pb_value values[PB_MAX_OPTIONS], pb_promises *promises)
{
    if (config->workers > PB_MAX_WORKERS)
        return pb__fail(PB_INVALID, "%u workers is more than the limit of %d", config->workers,
                        PB_MAX_WORKERS);
    if (config->workers == 0)
        config->workers = (unsigned)pb__min(pb_usable_cpus(), PB_MAX_WORKERS);
    pb_status status = pb_options_parse(backend->options, options, values);
    if (status != PB_OK)
        return status;
    config->options = values;
    *promises = (pb_promises){backend->lacks, backend->traits};
    const char *conflict = backend->resolve ? backend->resolve(config, promises) : NULL;
    return conflict ? pb__fail(PB_INVALID, "%s", conflict) : PB_OK;
}

pb_status pb_backend_promises(const pb_backend *backend, const char *options, unsigned workers,
                              pb_promises *promises)
{
    pb_value values[PB_MAX_OPTIONS];
    return pb__resolve(backend, options, &(pb_config){.workers = workers}, values, promises);
}
