#ifndef HARNESS_REPORT_QUANTITY_H
#define HARNESS_REPORT_QUANTITY_H

#include "report/chart.h"
#include "support/format.h"

/* For people, with the signs that a terminal may lack: "1.52 µs", "20M", "1.5×". */
short_text quantity(double value, chart_unit unit);

/* For programs. What is not finite is "NaN". */
short_text plain_number(double value);

#endif
