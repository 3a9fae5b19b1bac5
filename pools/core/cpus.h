#ifndef PB_CORE_CPUS_H
#define PB_CORE_CPUS_H

#include "core/basics.h"

/* The tightest CPU quota, rounded up, of the control groups that the file lists; or UINT_MAX. */
unsigned pb__cgroup_quota(const char *membership_file, const char *mount);

#endif
