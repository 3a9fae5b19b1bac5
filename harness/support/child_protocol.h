/* What a supervised child can rely on. Free of GLib, so that children can include it. */
#ifndef HARNESS_SUPPORT_CHILD_PROTOCOL_H
#define HARNESS_SUPPORT_CHILD_PROTOCOL_H

enum {
    /* A pipe for the child's answer, apart from whatever the code under test prints. Each write to
     * it counts as progress. */
    CHILD_REPORT_FD = 3,
    /* Keep it open: the kernel kills the child's process group when its other end closes. */
    CHILD_LIFELINE_FD = 4
};

#endif
