/* The wire format under protocol.h. The child's arguments are NAME=VALUE. A record is a line of
 * fields between tabs, and the first says which record it is. */
#ifndef HARNESS_VERIFY_RECORDS_H
#define HARNESS_VERIFY_RECORDS_H

#define ARGUMENT_DESIGN "design"   /* a built-in design; or */
#define ARGUMENT_PLUGIN "plugin"   /* a plug-in's path; with neither, the linked pool */
#define ARGUMENT_OPTIONS "options" /* the pool's */
#define ARGUMENT_VARIANT "variant" /* those options are one of its variants */
#define ARGUMENT_DESCRIBE "describe"
#define ARGUMENT_SCENARIOS "scenarios" /* names between commas */
#define ARGUMENT_NO_WAIVERS "no-waivers"
#define ARGUMENT_SEED "seed"
#define ARGUMENT_PART "part"
#define ARGUMENT_PARTS "parts"
#define ARGUMENT_TIME "time-ms"
#define ARGUMENT_SCHEDULES "schedules"
#define ARGUMENT_REPLAY "replay"
#define ARGUMENT_TRAP "trap" /* under a debugger, so the records go to standard error */
#define ARGUMENT_SEQUENTIAL "sequential"
#define ARGUMENT_CANARY "canary"

#define RECORD_POOL "pool"           /* name, the address of its descriptor */
#define RECORD_VARIANT "variant"     /* options */
#define RECORD_SCENARIO "scenario"   /* name; when describing */
#define RECORD_SKIPPED "skipped"     /* scenario, why */
#define RECORD_RUNNING "running"     /* scenario, promise, waiver, schedule */
#define RECORD_ALIVE "alive"         /* no fields */
#define RECORD_COVERED "covered"     /* scenario, schedules, bound + 1 */
#define RECORD_REACHED "reached"     /* address */
#define RECORD_FINDING "finding"     /* scenario, promise, waiver, schedule, kind, message */
#define RECORD_THREAD "thread"       /* name, state, addresses between spaces */
#define RECORD_STEP "step"           /* thread, action, addresses between spaces */
#define RECORD_REMARK "remark"       /* text */
#define RECORD_UNCHECKED "unchecked" /* cause */
#define RECORD_REFUSED "refused"     /* cause */
#define RECORD_END "end"             /* no fields */

#endif
