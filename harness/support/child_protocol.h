/* What a supervised child can rely on. Free of GLib, so that children can include it. */
#ifndef HARNESS_SUPPORT_CHILD_PROTOCOL_H
#define HARNESS_SUPPORT_CHILD_PROTOCOL_H

enum {
    /* A pipe for the child's answer, apart from whatever the code under test prints. Each write to
     * it counts as progress. */
    CHILD_REPORT_FD = 3,
    /* Zeroed memory of child_spec.pulse_bytes, to map with MAP_SHARED. Each change to it counts as
     * progress, so a child can show that it is alive with no thread and no system call. */
    CHILD_PULSE_FD = 4,
    /* Keep it open: the kernel kills the child's process group when its other end closes. */
    CHILD_LIFELINE_FD = 5
};

#endif
